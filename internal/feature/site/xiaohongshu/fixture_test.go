package xiaohongshu_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/testkit"
)

const standinVariable = "DECKHAND_TEST_STANDIN"

type args = testkit.Args

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	dir, err := os.MkdirTemp("", "deckhand-standin-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "standin")
	output, err := exec.Command("go", "build", "-o", program, "./testdata/standin").CombinedOutput()
	if err != nil {
		fmt.Fprintf(os.Stderr, "cannot build the stand-in: %v\n%s", err, output)
		return 1
	}
	if err := os.Setenv(standinVariable, program); err != nil {
		panic(err)
	}
	return testkit.Main(m)
}

type fixtureComment struct {
	ID, Content string
	UserID      string `json:"user_id"`
	Replies     []fixtureComment
}

type fixture struct {
	ID, Title, Nickname string
	Token               string `json:"xsec_token"`
	Author              *fixture
	Comments            []fixtureComment
}

// with names the note, beside further names and values in turn.
func (f fixture) with(pairs ...any) args {
	return extend(args{"feed_id": f.ID, "xsec_token": f.Token}, pairs...)
}

func extend(base args, pairs ...any) args {
	for i := 0; i < len(pairs); i += 2 {
		base[pairs[i].(string)] = pairs[i+1]
	}
	return base
}

type storedNote struct {
	ID, Type, Title, Desc, Visibility string
	Topics                            []string
	Files                             []struct{ Name, SHA256 string }
	Original, AI                      bool
	ScheduleAt                        string `json:"schedule_at"`
}

type storedComment struct {
	ID, Content string
	NoteID      string `json:"note_id"`
	Target      string `json:"target_comment_id"`
}

// record is what the stand-in says has happened.
type record struct {
	VerificationPolls int  `json:"verification_polls"`
	NotificationsRead bool `json:"notifications_read"`
	Logins            int
	Published         []storedNote
	PublishRequests   int `json:"publish_requests"`
	Comments          []storedComment
	Liked, Favorited  []string
	Toggles           []struct{ Action string }
	Searches          []struct {
		Keyword string
		Filters map[string]string
		Results []string
	}
	PageViews []string `json:"page_views"`
}

// A world is a user, and a stand-in that only their browser reaches.
type world struct {
	*testkit.User
	Me            fixture
	Notes         map[string]fixture
	control, site string
}

// newWorld has pacing off, unless env says otherwise.
func newWorld(t *testing.T, env ...string) *world {
	t.Helper()
	t.Parallel()
	chromium, err := browser.Find(os.Getenv("DECKHAND_BROWSER"), "", false)
	if err != nil {
		t.Fatal(err)
	}
	wrapper := filepath.Join(t.TempDir(), "browser")
	standin := exec.Command(os.Getenv(standinVariable), "-wrapper", wrapper, "-browser", chromium)
	output, err := standin.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := standin.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = standin.Process.Kill(), standin.Wait() })
	var ready struct{ Control, Site string }
	if err := json.NewDecoder(output).Decode(&ready); err != nil {
		t.Fatal(err)
	}
	// The wrapper needs no screen, even for a window.
	defaults := []string{"DECKHAND_BROWSER=" + wrapper, "DECKHAND_BROWSER_ARGS=", "DISPLAY=:99", "DECKHAND_XHS_WRITE_GAP=0"}
	w := &world{User: testkit.NewUser(t, append(defaults, env...)...), control: ready.Control, site: ready.Site}
	w.ask("GET /fixtures", "", w)
	return w
}

// signedIn is a world in which the profile holds a session, with an agent.
func signedIn(t *testing.T, env ...string) (*world, *testkit.Agent) {
	t.Helper()
	w := newWorld(t, env...)
	var cookie json.RawMessage
	w.ask("POST /session", "", &cookie)
	w.Run("profile", "import", "xhs", w.Write("cookies.json", "["+string(cookie)+"]"))
	return w, w.Agent("--tools", "xhs")
}

// ask calls the control port, and reports whether it agreed.
func (w *world) ask(route, body string, into any) bool {
	w.T.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, _ := http.NewRequest(method, w.control+path, strings.NewReader(body))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		w.T.Fatal(err)
	}
	defer response.Body.Close()
	if into != nil {
		if err := json.NewDecoder(response.Body).Decode(into); err != nil {
			w.T.Fatalf("%s: %v", route, err)
		}
	}
	return response.StatusCode == http.StatusOK
}

func (w *world) record() (r record) {
	w.ask("GET /state", "", &r)
	return r
}

func (w *world) lastErr(name string, value any) {
	w.ask("POST /faults", fmt.Sprintf(`{%q:%v}`, name, value), new(any))
}

func (w *world) scan() {
	w.T.Helper()
	testkit.Eventually(w.T, "a page shows a code", func() bool { return w.ask("POST /scan", "", nil) })
}

func picture(width int) string {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, 4)))
	return out.String()
}

const film = "\x00\x00\x00\x18ftypmp42 and then the film"

// note is the arguments of a small image note.
func (w *world) note(title string, pairs ...any) args {
	w.Write("first.png", picture(1))
	return extend(args{"title": title, "content": "正文", "images": []string{"first.png"}}, pairs...)
}

func parse[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in: %s", err, text)
	}
	return value
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

// A progressAgent is an agent that asks for progress.
type progressAgent struct {
	*testkit.Agent
	mu      sync.Mutex
	message string
}

func (w *world) progressAgent() *progressAgent {
	f := &progressAgent{}
	f.Agent = testkit.Connect(w.T, &sdk.CommandTransport{Command: w.Command("mcp", "--tools", "xhs")}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.message += r.Params.Message + "\n"
		},
	})
	return f
}

// start makes a call, whose reply or failure comes on the channel.
func (f *progressAgent) start(ctx context.Context, tool string, given args) <-chan string {
	reply := make(chan string, 1)
	go func() {
		params := &sdk.CallToolParams{Name: tool, Arguments: given}
		params.SetProgressToken(rand.Text())
		if result, err := f.CallTool(ctx, params); err != nil {
			reply <- err.Error()
		} else {
			reply <- result.Content[0].(*sdk.TextContent).Text
		}
	}()
	return reply
}

func (f *progressAgent) awaitProgress(message string) {
	f.T.Helper()
	testkit.Eventually(f.T, "progress says "+message, func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return strings.Contains(f.message, message)
	})
}
