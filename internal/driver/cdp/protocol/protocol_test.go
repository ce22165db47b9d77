package protocol_test

import (
	"bytes"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A fakeBrowser is a transport that the test reads and writes.
type fakeBrowser struct {
	commands, messages chan string
	closeOnce          sync.Once
	session            *cdp.Session
	log                bytes.Buffer
}

func connect(t *testing.T, level slog.Level) *fakeBrowser {
	b := &fakeBrowser{commands: make(chan string, 10), messages: make(chan string, 10)}
	conn := cdp.NewConn(b, slog.New(slog.NewTextHandler(&b.log, &slog.HandlerOptions{Level: level})))
	t.Cleanup(conn.Close)
	b.session = conn.Root()
	return b
}

func (b *fakeBrowser) Read() ([]byte, error) {
	message, open := <-b.messages
	if !open {
		return nil, io.EOF
	}
	return []byte(message), nil
}

func (b *fakeBrowser) Write(commands [][]byte) error {
	for _, command := range commands {
		b.commands <- string(command)
	}
	return nil
}

func (b *fakeBrowser) Close() error {
	b.closeOnce.Do(func() { close(b.messages) })
	return nil
}

// answer sends messages once the next command has arrived.
func (b *fakeBrowser) answer(messages ...string) {
	go func() {
		<-b.commands
		for _, message := range messages {
			b.messages <- message
		}
	}()
}

func (b *fakeBrowser) expectLog(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(b.log.String(), part) {
			t.Errorf("the log lacks %q:\n%s", part, &b.log)
		}
	}
}

func TestZeroValuesAreSentOnlyWhereTheyMatter(t *testing.T) {
	b := connect(t, slog.LevelInfo)
	arguments := []protocol.RuntimeCallArgument{protocol.Value(0), protocol.Value(false), protocol.Value(""), protocol.Value(nil), {}}
	for _, c := range []struct {
		command protocol.Command
		want    string
	}{
		{protocol.PageReload{}, `{}`},
		{protocol.InputSetInterceptDrags{}, `{"enabled":false}`},
		{protocol.InputDispatchMouseEvent{Type: "mouseWheel", DeltaX: new(0.0)}, `{"type":"mouseWheel","x":0,"y":0,"deltaX":0}`},
		{protocol.PageCaptureScreenshot{FromSurface: new(false)}, `{"fromSurface":false}`},
		{protocol.PageHandleJavaScriptDialog{PromptText: new("")}, `{"accept":false,"promptText":""}`},
		{protocol.FetchEnable{Patterns: []protocol.FetchRequestPattern{}}, `{"patterns":[]}`},
		{protocol.FetchContinueRequest{RequestID: "1", PostData: []byte{}}, `{"requestId":"1","postData":""}`},
		{protocol.FetchContinueRequest{RequestID: "1", PostData: []byte("hi")}, `{"requestId":"1","postData":"aGk="}`},
		{
			protocol.RuntimeCallFunctionOn{Arguments: arguments},
			`{"functionDeclaration":"","arguments":[{"value":0},{"value":false},{"value":""},{"value":null},{}]}`,
		},
	} {
		protocol.Send(b.session, c.command)
		if got := <-b.commands; !strings.HasSuffix(got, `"method":"`+c.command.CommandName()+`","params":`+c.want+"}") {
			t.Errorf("sent %s, want the parameters %s", got, c.want)
		}
	}
}

func TestAnotherVersionsFieldsAreHarmless(t *testing.T) {
	b := connect(t, slog.LevelInfo)
	b.answer(`{"id":1,"result":{"cookies":[{"partitionKey":"https://a.test","added":{},"sameSite":"Newer","name":"sid"}]}}`)
	result, err := protocol.StorageGetCookies{}.Call(t.Context(), b.session)
	if err != nil || len(result.Cookies) != 1 || result.Cookies[0].Name != "sid" || result.Cookies[0].SameSite != "Newer" {
		t.Errorf("got %+v, %v", result, err)
	}
	b.expectLog(t, "unexpected type", "field=/cookies/0/partitionKey")
}

func TestListenersShareOneDecodingOfAnEvent(t *testing.T) {
	b := connect(t, slog.LevelInfo)
	var frames [][]byte
	for range 2 {
		b.session.Listen(func(event cdp.Event) {
			if frame, ok := protocol.Parse(event).(protocol.PageScreencastFrame); ok {
				frames = append(frames, frame.Data)
			}
		})
	}
	b.answer(`{"method":"Future.event"}`, `{"method":"Page.screencastFrame","params":{"data":"aGk="}}`, `{"id":1,"result":{}}`)
	if err := (protocol.PageStartScreencast{}).Call(t.Context(), b.session); err != nil {
		t.Fatal(err)
	}
	if len(frames) != 2 || string(frames[0]) != "hi" || &frames[0][0] != &frames[1][0] {
		t.Errorf("the listeners got %q, and should share it", frames)
	}
}

func TestAnUndecodableAnswerFailsItsCommand(t *testing.T) {
	b := connect(t, slog.LevelInfo)
	b.answer(`not JSON`, `{"id":1,"result":{"frameId":`)
	if _, err := (protocol.PageNavigate{}).Call(t.Context(), b.session); err == nil || !strings.Contains(err.Error(), "not JSON") {
		t.Errorf("got %v", err)
	}
	b.expectLog(t, `cannot be decoded" id=0`, `cannot be decoded" id=1`)
}

func TestTheDebugLevelTracesMessages(t *testing.T) {
	b := connect(t, slog.LevelDebug)
	b.answer(`{"method":"Page.lifecycleEvent","params":{"name":"init"}}`, `{"id":1,"result":{"frameId":"F"}}`)
	result, err := protocol.PageNavigate{URL: "https://a.test/?q=private"}.Send(b.session).Result(t.Context())
	if err != nil || result.FrameID != "F" {
		t.Errorf("got %+v, %v", result, err)
	}
	b.expectLog(t,
		`"cdp send" id=1 target="" method=Page.navigate data={url:https://a.test/?***}`,
		`"cdp event" target="" method=Page.lifecycleEvent data={name:init}`,
		`"cdp result" id=1 target="" method=Page.navigate data={frameId:F}`,
	)
}
