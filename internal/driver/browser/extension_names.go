package browser

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const helloTimeout = 10 * time.Second

// ExtensionName reads the cdp setting: "extension" has the name "", and "extension:work" the name "work".
func ExtensionName(setting string) (name string, isExtension bool) {
	kind, name, _ := strings.Cut(setting, ":")
	return name, kind == ThroughExtension
}

// ExtensionSetting is the reverse of [ExtensionName].
func ExtensionSetting(name string) string { return strings.TrimSuffix(ThroughExtension+":"+name, ":") }

// A RunningExtension is the extension in one browser profile.
type RunningExtension struct {
	Host relay.Record
	// ExtensionState is empty if it did not answer. One from before there were names has none.
	ExtensionState
}

// RunningExtensions lists them by name.
func RunningExtensions(ctx context.Context, home store.Home) []RunningExtension {
	ctx, cancel := context.WithTimeout(ctx, helloTimeout)
	defer cancel()
	hosts := relay.Records(home)
	all := make([]RunningExtension, len(hosts))
	var asking sync.WaitGroup
	for i, host := range hosts {
		asking.Go(func() {
			connected, err := connectTo(ctx, host, nil)
			if err == nil {
				all[i].ExtensionState = connected.State()
				connected.Close()
			}
			if !errors.Is(err, ErrNoExtension) { // one that hangs may still be the one that is meant
				all[i].Host = host
			}
		})
	}
	asking.Wait()
	all = slices.DeleteFunc(all, func(running RunningExtension) bool { return running.Host.Socket == "" })
	slices.SortFunc(all, func(a, b RunningExtension) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// FindExtension returns the host of the extension with that name, or for "" of the only one. It never guesses
// among several, since each is signed in to other accounts.
func FindExtension(ctx context.Context, home store.Home, name string) (relay.Record, error) {
	if hosts := relay.Records(home); len(hosts) == 1 && name == "" {
		return hosts[0], nil
	}
	all := RunningExtensions(ctx, home)
	var choices []string
	for _, running := range all {
		choices = append(choices, running.Setting())
	}
	listed := strings.Join(choices, ", ")
	matches := slices.DeleteFunc(all, func(running RunningExtension) bool { return name != "" && !strings.EqualFold(running.Name, name) })
	switch {
	case len(matches) == 1:
		return matches[0].Host, nil
	case len(choices) == 0:
		return relay.Record{}, ErrNoExtension
	case len(matches) == 0:
		return relay.Record{}, errcode.Suggest(errcode.ListExtensions,
			errcode.Errorf(errcode.NotFound, "no running browser's extension is named %.70q, only %s", name, listed))
	case name != "":
		return relay.Record{}, errcode.Errorf(errcode.Ambiguous,
			"the extension is named %q in %d browser profiles; a person can rename one in its popup", name, len(matches))
	}
	return relay.Record{}, errcode.Suggest(errcode.ListExtensions, errcode.Errorf(errcode.Ambiguous,
		"the extension runs in %d browser profiles, so choose one with --cdp: %s", len(matches), listed))
}

// Setting is the value of the cdp setting that chooses it.
func (r RunningExtension) Setting() string {
	if r.Name == "" {
		return "(one that is outdated or does not answer)"
	}
	return ExtensionSetting(r.Name)
}

// HostedExtension is, in a native messaging host, the name that tells its own extension from the others. It is "" if there are none.
func HostedExtension(ctx context.Context, home store.Home) string {
	if len(relay.Records(home)) < 2 {
		return ""
	}
	all := RunningExtensions(ctx, home)
	own := slices.IndexFunc(all, func(running RunningExtension) bool { return running.Host.PID == os.Getpid() })
	if own < 0 || len(all) < 2 {
		return ""
	}
	return all[own].Name
}

// Rename gives the extension another name, which its browser profile keeps.
func (b *Relayed) Rename(ctx context.Context, name string) error {
	return b.call(ctx, "Relay.rename", cdp.Params{"name": name}, nil)
}
