package writes_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestInALaunchedBrowser(t *testing.T) {
	t.Parallel()
	user, s := testkit.NewUser(t, "DECKHAND_WRITES=ask"), newShop(t)
	holdEveryWayOut(t, user, s, "Shared")

	user.Run("live", "pause")
	user.Run("live", "input", "--events", `[{"type":"text","text":"x"}]`)
	user.Run("live", "go", "default", s.Other+"/popup.html")
	s.expect("leaving", "popup")
	user.Run("live", "resume")

	for _, closer := range []string{"close", "live close"} {
		user.Run("goto", s.URL)
		closing := ask(user, "click", "Beacon")
		user.Run(strings.Fields(closer)...)
		testkit.Contains(t, closing.outcome().Err, "SECURITY_DENY")
	}
	user.Run("daemon", "stop")
	s.expect()
}

func TestNothingLeavesWhenTheDaemonDies(t *testing.T) {
	t.Parallel()
	user, s := testkit.NewUser(t, "DECKHAND_WRITES=ask", "DECKHAND_WRITES_ALLOW=GET 127.0.0.1"), newShop(t)
	user.Run("goto", s.URL)
	held := ask(user, "click", "Beacon")
	var pid int
	if _, err := fmt.Sscanf(user.Run("daemon", "status"), "the daemon is running: pid %d", &pid); err != nil {
		t.Fatal(err)
	}
	daemon, err := os.FindProcess(pid)
	if err != nil || daemon.Kill() != nil {
		t.Fatal(err)
	}
	<-held.done
	user.Run("goto", s.URL) // which waits until the old browser has left the profile
	s.expect()
}

func holdEveryWayOut(t *testing.T, user *testkit.User, s *shop, further ...string) {
	open := func() { user.Run("goto " + s.URL + " && wait --text ready") }
	ask(user, "goto", s.URL).refuse()
	ask(user, "goto", s.URL).allow("yes")
	open()

	for _, button := range append([]string{"Fetch", "Sync", "Beacon", "Worker", "Service"}, further...) {
		name := strings.ToLower(button)
		ask(user, "click", button).refuse()
		asked := ask(user, "click", button)
		testkit.Contains(t, asked.line, "/w/"+name, `button "`+button+`"`)
		s.expect()
		reply := asked.allow("yes")
		s.expect(name)
		if button == "Fetch" {
			testkit.Contains(t, reply, "saved fetch")
		}
	}
	for _, button := range []string{"Popup", "Blank"} {
		ask(user, "click", button).refuse()
		user.Run("close-tab && wait --text Popup")
		ask(user, "click", button).allow("yes")
		s.expect(strings.ToLower(button))
		user.Run("close-tab && wait --text Popup")
	}
	for button, path := range map[string]string{"Socket": "socket", "Pipe": "worker-socket"} {
		ask(user, "click", button).refuse()
		ask(user, "click", button).allow("yes")
		s.expect(path, "hello")
	}
	ask(user, "click Dialog && dialog true").refuse()
	ask(user, "click", "Pixel").refuse()
	ask(user, "click", "Link").refuse()
	ask(user, "fetch", "/w/direct", "--method", "POST").refuse()
	ask(user, "fetch", s.Other+"/w/direct").refuse()
	testkit.Contains(t, user.Run("click", "Query"), "saved graphql")
	s.expect("graphql")
	testkit.Contains(t, user.Run("click Late && wait --text failed --timeout 60000"), "dropped 1 request", "/w/late")

	script := ask(user, "eval", "post('script').then(r => r.text())")
	testkit.Contains(t, script.line, "post('script')")
	testkit.Contains(t, script.say("kind").next().allow("yes"), "saved script")
	ask(user, "click", "Item").allow("kind")
	user.Run("click", "Item")
	s.expect("script", "items/1", "items/2")
	testkit.Contains(t, ask(user, "click", "Both").say("no").outcome().Err, "1 request that the person allowed went out")
	s.expect("items/0")

	form := ask(user, "fill", "Note", "pay\u202eme", "--submit")
	testkit.Contains(t, form.line, `note=pay\u202eme`, "password=***")
	form.refuse()
	testkit.Contains(t, ask(user, "click", "Form").allow("yes"), "saved form")
	open()
	user.Run("upload", "Doc", user.Write("bill.txt", "the content"))
	upload := ask(user, "click", "Upload")
	testkit.Contains(t, upload.line, "bill.txt")
	upload.allow("yes")
	s.expect("form", "upload")

	user.Run("goto", s.URL+"/frames.html")
	ask(user, "click", "Frame").refuse()
	ask(user, "click", "Frame").allow("site")
	user.Run("click", "Frame")
	s.expect("frame", "frame")
	open()
}
