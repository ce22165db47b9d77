package setup

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	oldestChrome    = 120
	downloadTimeout = 20 * time.Second
	// It needs no network, so it works behind a proxy, on a Grid and under allowed_domains. Its link saves what was uploaded.
	trialPage = `document.body.innerHTML = '<button onclick="this.after(navigator.userAgent)">Try</button><input type=file><a>Save</a>';
		document.querySelector('input').onchange = ({target: {files: [file]}}) =>
			Object.assign(document.querySelector('a'), {href: URL.createObjectURL(file), download: file.name}); ''`
	seeTheLog = "mend the faults above; deckhand.log in the home has more"
)

// A trial makes calls until one fails.
type trial struct {
	command.Caller
	fault *Finding
}

func (t *trial) step(ctx context.Context, name string, args ...any) command.Reply {
	if t.fault != nil {
		return command.Reply{}
	}
	encoded, _ := textfmt.JSON(command.Members(args...)) // they are plain values
	reply := t.Call(ctx, command.Request{Name: name, Args: encoded, WantsData: true})
	if reply.Err != nil {
		t.fault = new(findingOf(fmt.Sprintf("%s failed with %s: %s", name, reply.Err.Code, reply.Err.Message), seeTheLog))
	}
	return reply
}

func (d Doctor) checkCall(ctx context.Context, person *command.Client) Finding {
	// An agent's private session, with no logins, so that nothing of the user's is touched.
	agent := *person
	agent.Front, agent.Settings.Session, agent.Settings.Profile = command.MCP, "", ""
	agent.Settings.Isolated = !session.UsesExtension(&person.Settings)
	agent.Settings.UserAgent = "" // the page tells the version by it
	connection, err := d.Reach(agent)
	if err != nil {
		return findingOf(err.Error(), seeTheLog)
	}
	defer connection.Close()
	t := &trial{Caller: connection}
	t.step(ctx, "goto", "url", "about:blank")
	t.step(ctx, "eval", "script", trialPage)
	clicked := t.step(ctx, "click", "selector", "Try")
	if t.fault != nil {
		return *t.fault
	}
	finding := judgeClick(clicked.Text)
	if finding.Remedy == "" {
		files := t.moveFile(ctx)
		finding.Detail, finding.Remedy = finding.Detail+"; "+files.Detail, files.Remedy
	}
	return finding
}

// judgeClick reads the browser's version from the text that the click put in the page.
func judgeClick(reply string) Finding {
	_, after, _ := strings.Cut(reply, "Chrome/")
	major, _, _ := strings.Cut(after, ".")
	switch number, err := strconv.Atoi(major); {
	case err != nil:
		return Finding{
			Detail: fmt.Sprintf("the click had no effect that deckhand could see: %.200q", reply),
			Remedy: "try another browser, and report this",
		}
	case number < oldestChrome:
		return Finding{Detail: "the browser is Chrome " + major, Remedy: fmt.Sprintf("upgrade it to %d or later", oldestChrome)}
	}
	return Finding{Detail: "opened a page in Chrome " + major + ", clicked, and read the result back"}
}

// moveFile uploads a file and downloads it again, which fails in a browser that does not see our folders.
func (t *trial) moveFile(ctx context.Context) Finding {
	content := rand.Text()
	file, err := os.CreateTemp("", "deckhand-doctor-*.txt")
	if err == nil {
		defer os.RemoveAll(file.Name())
		_, err = file.WriteString(content)
		_ = file.Close()
	}
	if err != nil {
		return Finding{Detail: fmt.Sprint("cannot write a file to upload: ", textfile.Cause(err)), Remedy: "correct TMPDIR or TEMP"}
	}
	t.step(ctx, "upload", "selector", "input", "files", []string{file.Name()})
	t.step(ctx, "click", "selector", "a")
	listed := t.step(ctx, "downloads", "timeout", downloadTimeout.Milliseconds())
	if t.fault != nil {
		return *t.fault
	}
	var downloads struct{ List []session.Download }
	_ = json.Unmarshal(listed.Data, &downloads) // then there are none
	for _, download := range downloads.List {
		if saved, _ := os.ReadFile(download.Path); download.State == browser.Completed && string(saved) == content {
			_ = os.Remove(download.Path)
			return Finding{Detail: "an upload and a download came through whole"}
		}
	}
	return Finding{
		Detail: "an upload worked, but the download did not reach the downloads folder",
		Remedy: "make that folder writable, or set downloads to one that the browser can see; a policy may also forbid downloads",
	}
}
