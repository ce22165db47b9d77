package browser

import (
	"cmp"
	"context"
	"mime"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/session"
)

const maxResourceSize = 20 << 20

type resourceParams struct {
	URI string `json:"uri" is:"required" help:"console://logs, screenshot://NAME or download://NAME"`
}

// The members are those of MCP's resources, so that the front can pass them on.
type resource struct {
	URI      string `json:"uri"`
	Name     string `json:"name,omitempty"`
	MIMEType string `json:"mimeType"`
	Text     string `json:"text,omitempty"`
	Blob     []byte `json:"blob,omitempty"`
}

func resources() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "resource list", Role: command.ListsResources, Scope: command.Browser,
			Summary: "List the screenshots that were given a name.", Examples: []string{"resource list"},
		}, func(_ context.Context, call *command.Call, _ command.None) ([]resource, error) {
			list := []resource{}
			for _, shot := range session.Of(call).Screenshots.List() {
				list = append(list,
					resource{URI: "screenshot://" + url.PathEscape(shot.Name), Name: "Screenshot: " + shot.Name, MIMEType: shot.MIME})
			}
			return list, nil
		}),
		command.Define(command.Spec{
			Name: "resource read", Args: "uri", Role: command.ReadsResources, Scope: command.Browser,
			Resources: []command.Resource{
				{URI: "console://logs", Name: "Browser console", MIME: "text/plain"},
				{URI: "screenshot://{name}", Name: "Screenshot", Description: "One that was given a name."},
				{URI: "download://{name}", Name: "Download", Description: "A file that this session downloaded."},
			},
			Summary: "Read one of the session's MCP resources, as JSON.", Examples: []string{"resource read download://report.csv"},
		}, readResource),
	}
}

func readResource(ctx context.Context, call *command.Call, p resourceParams) (resource, error) {
	turn := session.Of(call)
	kind, escaped, _ := strings.Cut(p.URI, "://")
	name, _ := url.PathUnescape(escaped)
	switch kind {
	case "console":
		if name != "logs" {
			break
		}
		messages, _ := turn.ReadConsole(ctx, false)
		lines := make([]string, len(messages))
		for i, message := range messages {
			lines[i] = message.String()
		}
		return resource{URI: p.URI, MIMEType: "text/plain", Text: cmp.Or(strings.Join(lines, "\n"), "no messages")}, nil
	case "screenshot":
		for _, shot := range turn.Screenshots.List() {
			if shot.Name == name {
				return resource{URI: p.URI, MIMEType: shot.MIME, Blob: shot.Data}, nil
			}
		}
	case "download":
		// The name is looked up among the session's own downloads, and never joined to a folder.
		var path string
		for _, download := range turn.Downloads(ctx, 0) {
			if download.Path != "" && (filepath.Base(download.Path) == name || download.SuggestedFilename == name) {
				path = download.Path
			}
		}
		if path != "" {
			return readDownload(p.URI, path)
		}
	}
	return resource{}, errcode.Errorf(errcode.NotFound, "this session has no resource %s", textfmt.Quote(textfmt.Shorten(p.URI, 200)))
}

func readDownload(uri, path string) (resource, error) {
	if info, err := os.Stat(path); err != nil {
		return resource{}, errcode.Errorf(errcode.NotFound, "the downloaded file has been moved or deleted")
	} else if info.Size() > maxResourceSize {
		return resource{},
			errcode.Errorf(errcode.Unsupported, "the file is over %d MB; read it from %s", maxResourceSize>>20, textfmt.QuotePath(path))
	}
	content, err := os.ReadFile(path)
	kind := mime.TypeByExtension(filepath.Ext(path))
	if utf8.Valid(content) && !strings.ContainsRune(string(content), 0) {
		return resource{URI: uri, MIMEType: cmp.Or(kind, "text/plain"), Text: string(content)}, err
	}
	return resource{URI: uri, MIMEType: cmp.Or(kind, "application/octet-stream"), Blob: content}, err
}
