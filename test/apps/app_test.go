//go:build slow

// Package apps_test does whole jobs in applications that nobody here wrote, by reading deckhand's replies alone.
// Each application's own files, API or database judge the result.
package apps_test

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

const (
	password     = "made-up-word-1"
	startTimeout = 3 * time.Minute
)

// An app is one fresh instance of an application, with a folder and a loopback port of its own.
type app struct {
	t              *testing.T
	dir, port, url string
	env            []string
}

func newApp(t *testing.T, env ...string) *app {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil || listener.Close() != nil {
		t.Fatal(err)
	}
	a := &app{t: t, dir: testkit.ShortTempDir(t), port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	a.url = "http://127.0.0.1:" + a.port
	a.env = append([]string{"HOME=" + a.dir, "LANG=C.UTF-8", "PATH=" + installed(t, "apps-python/bin") + ":" + os.Getenv("PATH")}, env...)
	return a
}

// installed is the path of something in .tools.
func installed(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("../../.tools", name))
	if _, missing := os.Stat(path); err != nil || missing != nil {
		t.Fatal("scripts/install-slow-tools installs the applications:", errors.Join(err, missing))
	}
	return path
}

func (a *app) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = a.dir, a.env
	return cmd
}

// run runs a program to its end, and returns its output.
func (a *app) run(program string, args ...string) string {
	a.t.Helper()
	var errs strings.Builder
	cmd := a.command(program, args...)
	cmd.Stderr = &errs
	output, err := cmd.Output()
	if err != nil {
		a.t.Fatalf("%s %q: %v\n%s%s", program, args, err, output, &errs)
	}
	return string(output)
}

// start runs a server until the test ends, and returns once it is ready.
func (a *app) start(isReady func() bool, program string, args ...string) {
	a.t.Helper()
	log, err := os.Create(filepath.Join(a.t.TempDir(), "server.log"))
	if err != nil {
		a.t.Fatal(err)
	}
	defer log.Close()
	cmd := a.command(program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	ask, kill, err := process.StartTethered(cmd)
	if err != nil {
		a.t.Fatal("scripts/install-slow-tools installs the applications:", err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	a.t.Cleanup(func() {
		ask() // lets it end the children that have left its process group, such as kernels and shells
		<-exited
		kill()
		if a.t.Failed() {
			said, _ := os.ReadFile(log.Name())
			a.t.Logf("the end of %s's output:\n%s", filepath.Base(program), said[max(0, len(said)-2000):])
		}
	})
	for ticks, deadline := time.Tick(100*time.Millisecond), time.After(startTimeout); !isReady(); {
		select {
		case <-ticks:
		case <-exited:
			a.t.Fatal(program, "exited at its start")
		case <-deadline:
			a.t.Fatal(program, "did not start in time")
		}
	}
}

// serve is start for a web server.
func (a *app) serve(program string, args ...string) {
	a.t.Helper()
	a.start(func() bool { return a.get("/") != "" }, program, args...)
}

// get returns the body at a path, or "" if there is no answer.
func (a *app) get(path string) string {
	request, _ := http.NewRequest(http.MethodGet, a.url+path, nil)
	return send(request)
}

func send(request *http.Request) string {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func (a *app) write(name, content string) {
	a.t.Helper()
	path := filepath.Join(a.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		a.t.Fatal(err)
	}
}

// read returns "" for a file that is not there.
func (a *app) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(a.dir, name))
	return string(content)
}

// copyIn copies a folder's contents into the application's.
func (a *app) copyIn(folder string) {
	a.t.Helper()
	a.run("cp", "-R", absolute(a.t, folder)+"/.", ".")
}

func absolute(t *testing.T, path string) string {
	whole, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	return whole
}

// picture is a PNG to upload.
func picture(t *testing.T) string {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 320, 120))); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}
