//go:build unix

package setup_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/cft"
	"github.com/deckhand/deckhand/internal/testkit"
)

// zipOf takes names and contents in turn. Content that starts with "->" makes a link.
func zipOf(t *testing.T, entries ...string) []byte {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i := 0; i < len(entries); i += 2 {
		header := &zip.FileHeader{Name: entries[i]}
		header.SetMode(0o755)
		content, isLink := strings.CutPrefix(entries[i+1], "->")
		if isLink {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		entry, err := writer.CreateHeader(header)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(entry, content)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func TestABrowserIsDownloadedWhenAskedAndThenLaunched(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_BROWSER=")
	chromium, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	platform, unknown := cft.PlatformOf(runtime.GOOS, runtime.GOARCH)
	if err := cmp.Or(err, unknown); err != nil {
		t.Fatal(err)
	}
	program := cft.Chrome.ProgramIn(platform)
	marked := fmt.Sprintf("#!/bin/sh\nexec '%s' --user-agent=Downloaded \"$@\"", chromium)
	whole := zipOf(t, path.Dir(program)+"/real", marked, program, "->real", "padding", strings.Repeat(rand.Text(), 10_000))
	damaged := bytes.Replace(whole, []byte("Downloaded"), []byte("Downloadeb"), 1)
	archives := map[string][]byte{
		"200.0.0.1": whole, "200.0.0.2": damaged, "200.0.0.3": whole[:len(whole)/2], "200.0.0.4": zipOf(t, "other", ""),
		"200.0.0.5": zipOf(t, "../../outside", ""), "200.0.0.6": zipOf(t, program, "->/bin/sh"),
		"200.0.0.7": zipOf(t, program, "#!/bin/sh\necho 'error while loading shared libraries: libnss3.so' >&2"),
	}
	var requests atomic.Int32
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		version, rest, _ := strings.Cut(r.URL.Path[1:], "/")
		switch {
		case version == "LATEST_RELEASE_STABLE":
			fmt.Fprintln(w, "200.0.0.1")
		case rest == platform+"/chrome-"+platform+".zip" && archives[version] != nil:
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(archives[version]))
		case rest == platform+"/chrome-headless-shell-"+platform+".zip":
			_, _ = w.Write(zipOf(t, cft.HeadlessShell.ProgramIn(platform), marked))
		default:
			http.NotFound(w, r)
		}
	}))
	defer mirror.Close()
	install := func(args ...string) testkit.Outcome {
		return user.Try(append([]string{"browser", "install", "--mirror", mirror.URL}, args...)...)
	}

	testkit.Contains(t, install("--headless-shell").Out, "installed chrome-headless-shell 200.0.0.1")
	outcome := install()
	testkit.Contains(t, outcome.Out, "installed chrome 200.0.0.1", filepath.Join(user.Home, "browsers"))
	testkit.Contains(t, outcome.Err, "[########################] 100% of 0.3 MB")
	testkit.Contains(t, install().Out, "is installed already")
	for version, want := range map[string]string{
		"200.0.0.2": "checksum", "200.0.0.3": "cannot unpack", "200.0.0.4": "the archive has no", "200.0.0.5": "escapes",
		"200.0.0.6": "leads out", "200.0.0.7": "libnss3.so", "200.0.0.8": "check the version", "../1": "four numbers",
	} {
		testkit.Contains(t, install(version).Err, want)
	}
	if kept, _ := filepath.Glob(filepath.Join(user.Home, "browsers", "chrome", "*")); len(kept) != 1 {
		t.Errorf("the failures have left %q", kept)
	}

	asked := requests.Load()
	testkit.Contains(t, user.Run("--standalone", "--isolated", "goto about:blank && eval navigator.userAgent"), "Downloaded")
	testkit.Contains(t, user.Run("browser", "uninstall"), "removed chrome and chrome-headless-shell")
	if _, found := cft.Installed(store.Home(user.Home), cft.Chrome); found || requests.Load() != asked {
		t.Error("the browser is still there, or something was downloaded unasked")
	}
}
