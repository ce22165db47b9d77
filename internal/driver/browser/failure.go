package browser

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

const (
	debuggingPolicy = "RemoteDebuggingAllowed"
	// refusedByPolicy is what the browser prints before it runs on without reading its pipe. On Windows it may print nothing.
	refusedByPolicy = "remote debugging is disallowed"
)

// launchFailure names the cause. hasPolicy reports whether this machine sets a browser policy.
func launchFailure(program string, err error, output string, hasPolicy func(name string) bool) error {
	what, remedy := "exited at once", "check that it is Chrome, Chromium or Edge 120 or later, or set DECKHAND_BROWSER to one"
	said, isSilent := causeIn(output), errors.Is(err, context.DeadlineExceeded)
	switch {
	case strings.Contains(output, refusedByPolicy) || isSilent && hasPolicy(debuggingPolicy):
		what = "does not answer, and this machine sets the policy " + debuggingPolicy
		remedy = "ask its administrator to allow remote debugging"
	case errors.Is(err, context.Canceled):
		return err
	case isSilent:
		what = "did not answer in time"
	case strings.Contains(said, "error while loading shared libraries"):
		remedy = "install the package that has that library, or the system's own Chromium, which brings them all"
	case strings.Contains(said, "AppArmor"):
		remedy = "AppArmor may deny it the user namespaces that its sandbox needs, as on Ubuntu 23.10 and later: " +
			"install Chrome or Edge from its .deb, give this program an AppArmor profile, or set DECKHAND_NO_SANDBOX=true"
	case strings.Contains(said, "sandbox"):
		remedy = "where the system offers it no sandbox, as in most containers, set DECKHAND_NO_SANDBOX=true"
	case strings.Contains(output, "Missing X server"):
		remedy = "correct DISPLAY and XAUTHORITY, or leave out --headed"
	}
	if said != "" {
		what += fmt.Sprintf(", saying %q", textfmt.Shorten(said, 300))
	}
	return errcode.Errorf(errcode.BrowserCrashed, "the browser %s %s; %s", textfmt.QuotePath(program), what, remedy)
}

// causeIn picks the line that says why the browser gave up, since warnings come before it and a stack trace after.
func causeIn(output string) string {
	const shown = 300
	if line := regexp.MustCompile(`(?m)^.*(FATAL|sandbox|shared libraries|Missing X server|disallowed).*$`).FindString(output); line != "" {
		return line
	}
	return strings.ToValidUTF8(strings.TrimSpace(output[max(len(output)-shown, 0):]), "")
}

// startupOutput keeps the first of what a browser wrote.
type startupOutput struct {
	// onRefusal, if set, is called when the browser says that it will not be debugged.
	onRefusal func()

	mu   sync.Mutex
	text []byte
}

func (o *startupOutput) Write(data []byte) (int, error) {
	const kept = 32 << 10
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.text) < kept {
		o.text = append(o.text, data...)
		if o.onRefusal != nil && strings.Contains(string(o.text), refusedByPolicy) {
			o.onRefusal()
		}
	}
	return len(data), nil
}

func (o *startupOutput) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}
