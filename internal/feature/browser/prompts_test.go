package browser_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const (
	getPasskey = `navigator.credentials.get({publicKey: {challenge: new Uint8Array(32)}})`
	appLink    = `asked to open "meet://join/7" in another app (dismissed)`
)

// promptSite's Ask runs a script, and shows how that ended. Its Next shows that the tab still takes input.
func promptSite(t *testing.T, script string) *testkit.Site {
	site := testkit.Pages(t, map[string]string{
		"index.html": `<button id=ask>Ask</button><button onclick="report('next')">Next</button><p id=said></p><script>
			const add = (tag, members) => document.body.appendChild(Object.assign(document.createElement(tag), members));
			ask.onclick = () => (async () => ` + script + `)().then(v => said.append('got ' + v), e => said.append('failed ' + e.name))
			</script>`,
		"frame.html": `<script>location = 'meet://join/7'</script><p>Joining`,
	})
	site.HandleFunc("/private", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
		w.WriteHeader(http.StatusUnauthorized)
	})
	return site
}

type promptCase struct {
	script string
	says   []string
}

func promptCases() map[string]promptCase {
	return map[string]promptCase{
		"tel":          {`add('a', {href: 'tel:+15550100'}).click()`, []string{`asked to open "tel:+15550100" in another app`}},
		"mailto":       {`location = 'mailto:a@b.test?body=token'`, []string{`asked to open "mailto:a@b.test" in another app`}},
		"redirect":     {`location = '/redirect?to=meet://join/7'`, []string{appLink}},
		"new tab":      {`add('a', {href: 'meet://join/7', target: '_blank'}).click()`, []string{appLink}},
		"window":       {`open('meet://join/7')`, []string{appLink}},
		"blank window": {`open().location = 'meet://join/7'`, []string{appLink}},
		"frame script": {`add('iframe', {src: 'frame.html'})`, []string{appLink}},
		"passkey":      {getPasskey, []string{"asked for a passkey (dismissed)", "failed NotAllowedError"}},
		"new passkey":  {`navigator.credentials.create({publicKey: {}})`, []string{"asked to create a passkey", "failed NotAllowedError"}},
		"FedCM":        {`navigator.credentials.get({identity: {providers: []}})`, []string{"account from another site", "failed"}},
		"screen":       {`navigator.mediaDevices.getDisplayMedia()`, []string{"asked to share the screen", "failed NotAllowedError"}},
		"camera":       {`navigator.mediaDevices.getUserMedia({video: true})`, []string{"asked for the camera", "failed NotAllowedError"}},
		"notification": {`Notification.requestPermission()`, []string{"asked to show notifications", "got default"}},
		"clipboard":    {`navigator.clipboard.readText()`, []string{"asked to read the clipboard", "failed NotAllowedError"}},
		"device":       {`navigator.usb.requestDevice({filters: []})`, []string{"asked to connect to a device", "failed NotFoundError"}},
		"print":        {`print()`, []string{"asked to print"}},
		"location": {`new Promise(done => navigator.geolocation.getCurrentPosition(done, e => done(e.code == e.PERMISSION_DENIED)))`,
			[]string{"asked for your location", "got true"}},
		"login": {`fetch('/private')`, []string{`/private" asked for HTTP authentication (dismissed)`}},
	}
}

func (c promptCase) play(t *testing.T, agent *testkit.Agent) {
	site := promptSite(t, c.script)
	agent.Open(site.Other) // passkeys need a host with a name
	tabs := agent.Run("tabs")
	testkit.Contains(t, agent.Run("click Ask"), c.says...)
	testkit.Lacks(t, agent.Run("click Next"), "asked")
	site.Expect("next")
	if now := agent.Run("tabs"); now != tabs {
		t.Errorf("the tabs were\n%s\nand are\n%s", tabs, now)
	}
}

func TestPromptsAreDismissed(t *testing.T) {
	tests := map[string]func(*testing.T, *testkit.Agent){
		"frame source": promptCase{`add('iframe', {src: 'meet://join/7', hidden: true})`, []string{appLink}}.play,
		"a later request gets its 401": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(promptSite(t, `(await fetch('/private')).status`).URL)
			agent.Run("click Ask")
			testkit.Contains(t, agent.Run("click Ask"), "got 401")
		},
		"autofill is no prompt": func(t *testing.T, agent *testkit.Agent) {
			agent.Open(promptSite(t, `navigator.credentials.get({mediation:'conditional',publicKey:{challenge:new Uint8Array(9)}})`).Other)
			testkit.Lacks(t, agent.Run("click Ask"), "passkey")
			agent.Run("click Next")
		},
	}
	for name, c := range promptCases() {
		tests[name] = c.play
	}
	together(t, tests)
}

func TestPromptsWithNothingWrapped(t *testing.T) {
	t.Parallel()
	agent := testkit.NewUser(t, "DECKHAND_TRACK_TIMERS=false").Agent()
	for _, script := range []string{getPasskey, `location = 'tel:1'`} {
		promptCase{script: script}.play(t, agent)
	}
}

func TestPromptsInAPersonsBrowser(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	chrome := user.Chrome()
	agent := user.Agent("--cdp", "extension")
	for _, name := range []string{"tel", "redirect", "window", "passkey", "notification"} {
		promptCases()[name].play(t, agent)
	}

	// The browser refuses a request with no challenge at once, which shows that the call reached it.
	site := promptSite(t, `navigator.credentials.get({publicKey: {}})`)
	agent.Open(site.Other + "/?mine")
	testkit.Contains(t, agent.Run("click Ask"), "failed NotAllowedError")
	chrome.Find("/?mine").Await(`navigator.credentials.get({publicKey: {}}).catch(e => e.name == 'TypeError')`)
}

func TestFilePickers(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Write("notes.txt", "buy oats")

	user.Run("goto", promptSite(t, `{ const [handle] = await showOpenFilePicker(); structuredClone(handle);
		return [handle instanceof FileSystemFileHandle, handle.name, await (await handle.getFile()).text()] }`).URL)
	testkit.Contains(t, user.Run("click", "Ask"), "a file chooser opened")
	testkit.Contains(t, user.Run("upload", "notes.txt"), "got true,notes.txt,buy oats")

	user.Run("goto", promptSite(t, `{
		const handle = await showSaveFilePicker({suggestedName: 'plan', types: [{accept: {'text/csv': ['.csv']}}]});
		const out = await handle.createWritable();
		await out.write('a,b'); await out.write(new Blob([',c,junk'])); await out.write({type: 'write', position: 0, data: 'A'});
		await out.truncate(5); await out.seek(5);
		await new Blob([',d']).stream().pipeTo(out) }`).URL)
	reply := user.Run("click", "Ask")
	testkit.Contains(t, reply, "plan.csv")
	if got, err := os.ReadFile(filepath.Join(user.Home, "downloads", "plan.csv")); string(got) != "A,b,c,d" {
		t.Errorf("the file holds %q: %v", got, err)
	}
}

func TestFolderPicker(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	for _, folder := range []string{"trip/days", "linked"} {
		if err := os.MkdirAll(filepath.Join(user.WorkDir, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	user.Write("trip/plan.txt", "go")
	user.Write("trip/days/one.txt", "arrive")
	if err := os.Symlink(user.Write("../private.txt", "x"), filepath.Join(user.WorkDir, "linked", "link.txt")); err != nil {
		t.Fatal(err)
	}
	user.Env = append(user.Env, "DECKHAND_FILE_ROOTS="+user.WorkDir)
	user.Run("goto", promptSite(t, `{ const folder = await showDirectoryPicker(), days = await folder.getDirectoryHandle('days');
		const file = await (await days.getFileHandle('one.txt')).getFile();
		return [folder.name, (await Array.fromAsync(folder.keys())).sort(), await file.text()] }`).URL)
	testkit.Contains(t, user.Try("upload", "Ask", "linked").Err, "SECURITY_DENY", "link.txt")
	user.Run("upload", "Ask", "trip")
	user.Run("wait", "--text", "got trip,days,plan.txt,arrive")

	user.Run("goto", testkit.Page(t, uploadPage).URL)
	testkit.Contains(t, user.Try("upload", "Picture", "trip").Err, "takes files, not a folder")
	testkit.Contains(t, user.Run("upload", "Folder", "trip"), `gave "trip"`)
}

func TestEmulatedLocationIsNoPrompt(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.Run("goto", promptSite(t, `new Promise(done => navigator.geolocation.getCurrentPosition(at => done(at.coords.latitude)))`).URL)
	user.Run("emulate", "--latitude", "48.5", "--longitude", "2.25")
	testkit.Lacks(t, user.Run("click", "Ask"), "asked")
	user.Run("wait", "--text", "got 48.5")
}

func TestAPauseGivesPasskeysBack(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t, "DECKHAND_CDP=extension")
	chrome := user.Chrome()
	user.Run("goto", promptSite(t, getPasskey).Other+"/?mine")
	view := chrome.Find("/?mine")
	testkit.Contains(t, user.Run("click", "Ask"), "asked for a passkey")
	user.Run("live", "pause")
	// Only the browser itself checks for a challenge.
	testkit.Contains(t, view.Eval(`navigator.credentials.get({publicKey: {}}).catch(e => e.name)`), "TypeError")
}

const uploadPage = `<label>Picture <input type=file oninput="report(files[0].name + ' ' + files[0].size); value = ''"></label>
<label>Folder <input type=file webkitdirectory></label>
<div id=zone ondragover="return false" ondrop="report('dropped'); return false">Drop here</div>`
