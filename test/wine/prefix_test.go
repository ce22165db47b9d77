//go:build wine && linux

package wine_test

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

const (
	root    = "../.."
	program = `C:\Program Files\deckhand\deckhand.exe`
	// The stand-in is where Edge is, and the tests' environment lacks the variable that leads there.
	edge = `C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`
)

// A prefix is one Windows, with deckhand and a browser installed.
type prefix struct {
	dir, loader string
	env         []string
}

func newPrefix(t *testing.T) *prefix {
	wine, err := filepath.Abs(filepath.Join(root, ".tools/wine/usr/lib/wine"))
	sshtest.Must(t, err)
	p := &prefix{dir: testkit.ShortTempDir(t), loader: filepath.Join(wine, "wine64")}
	server := filepath.Join(wine, "wineserver")
	p.env = append(os.Environ(), "WINEPREFIX="+p.dir, "WINELOADER="+p.loader, "WINESERVER="+server, "WINEDEBUG=-all", "LC_ALL=C.UTF-8",
		"WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=", "DISPLAY=", "WAYLAND_DISPLAY=", "DECKHAND_BROWSER=",
		"DECKHAND_TEST_BINARY="+program, "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	p.run(t, server, "--persistent")
	t.Cleanup(func() {
		p.run(t, server, "--kill") // that of this prefix alone
		p.run(t, server, "--wait")
	})
	p.run(t, p.loader, "wineboot", "--init")
	p.run(t, "go", "build", "-ldflags", "-s -w", "-o", p.local(program), "./cmd/deckhand")
	p.run(t, "go", "build", "-tags", "wine", "-o", p.local(edge), "./test/wine/standin")
	p.serveBrowsers(t)
	return p
}

// local is where Linux has a file of the prefix.
func (p *prefix) local(path string) string {
	return filepath.Join(p.dir, "dosdevices", strings.ToLower(path[:2]), strings.ReplaceAll(path[2:], `\`, "/"))
}

// run sends the output to a file, since Wine's own processes would hold a pipe open.
func (p *prefix) run(t *testing.T, name string, args ...string) string {
	t.Helper()
	log, err := os.CreateTemp(p.dir, "output")
	sshtest.Must(t, err)
	defer log.Close()
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = root, p.env, log, log
	err = cmd.Run()
	output, _ := os.ReadFile(log.Name())
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, output)
	}
	return string(output)
}

// serveBrowsers starts a Chromium for each stand-in that connects.
func (p *prefix) serveBrowsers(t *testing.T) {
	chromium, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	sshtest.Must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	sshtest.Must(t, err)
	sshtest.Must(t, os.WriteFile(filepath.Join(filepath.Dir(p.local(edge)), "bridge"), []byte(listener.Addr().String()), 0o600))
	var running sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() {
				defer conn.Close()
				if err := p.bridge(t, chromium, conn); err != nil {
					t.Error("the stand-in's browser: ", err)
				}
			})
		}
	})
}

// bridge carries a stand-in's messages to Chromium and back, and turns the Windows paths in them into local ones.
func (p *prefix) bridge(t *testing.T, chromium string, conn net.Conn) error {
	paths := regexp.MustCompile(`[A-Z]:\\\\[^"]*`)
	translate := func(message []byte) []byte {
		return paths.ReplaceAllFunc(message, func(path []byte) []byte { return []byte(p.local(string(path))) })
	}
	reader := bufio.NewReader(conn)
	line, _ := reader.ReadBytes('\n')
	var given []string
	if err := json.Unmarshal(translate(line), &given); err != nil {
		return err
	}
	var args []string
	for _, arg := range given {
		if !strings.HasPrefix(arg, "--remote-debugging-io-pipes") {
			args = append(args, arg)
		}
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return err
	}
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ourIn.Close()
	cmd := exec.CommandContext(t.Context(), chromium, args...)
	cmd.Env, cmd.ExtraFiles = append(os.Environ(), "LC_ALL=C.UTF-8"), []*os.File{theirIn, theirOut}
	err = cmd.Start()
	_, _ = theirIn.Close(), theirOut.Close()
	if err != nil {
		return err
	}
	go func() {
		defer ourOut.Close()
		for {
			message, err := reader.ReadBytes(0)
			if err != nil {
				return
			}
			_, _ = ourOut.Write(translate(message)) // the other direction sees the browser's end
		}
	}()
	_, _ = io.Copy(conn, ourIn)
	_ = cmd.Wait() // deckhand judges how it ended
	return nil
}
