package chat_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"testing"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestChatRoundInTheSidePanel(t *testing.T) {
	t.Parallel()
	r := playing(t, "claude", "browsing")
	r.Env = append(r.Env, "DECKHAND_WRITES=allow") // so that each click is a question, as on the tape
	chrome := r.Chrome()
	chrome.Open(testkit.Page(t, shop).URL)
	ui := chrome.SidePanel()
	ui.Click("Chat")
	ui.Sees("Claude Code works in your browser")
	ui.Inspect("chat-empty")
	ui.Click("Claude Code")
	ui.Fill("Model", "sonnet")
	ui.Click("Tools and options")
	ui.Fill("The engine's own options", "effort=low")
	ui.Inspect("chat-setup")
	ui.Click("Save")

	image, err := os.ReadFile(picture(r))
	r.check(err)
	ui.Fill("Message", "Order the kettle")
	ui.Eval(fmt.Sprintf(`(data => {
		data.items.add(new File([Uint8Array.from(atob(%q), c => c.charCodeAt(0))], 'design.png', {type: 'image/png'}));
		document.activeElement.dispatchEvent(new ClipboardEvent('paste', {clipboardData: data}));
	})(new DataTransfer())`, base64.StdEncoding.EncodeToString(image)))
	ui.Place("Remove image 1")
	ui.Press("Enter")
	ui.Sees("I will look first.", "May the agent use browser_click?", `"selector": "Order"`)
	ui.Inspect("chat-approval")
	testkit.Contains(t, r.log(), "--model=sonnet", "--effort=low", "iVBORw0KGgo")
	testkit.Contains(t, r.said(), `"title":"Kettles"`)
	ui.Fill("Message", "Half a thought")
	ui.Click("Live")
	ui.Sees("The agent in “Order the kettle” asks")
	ui.Inspect("live-chat-asks")
	ui.Click("Chat")
	ui.Await(`document.querySelector('.composer textarea').value === 'Half a thought'`)
	ui.Click("Approve")
	ui.Await(`document.activeElement.matches('summary')`)
	ui.Sees(`"selector": "Empty"`)
	ui.Click("Deny")
	ui.Sees("Denied", "the page said <img src=x onerror=alert(1)> to", "50 tokens in")
	ui.Await(`document.querySelectorAll('[role=log] img').length === 2`)

	// Another model starts the engine anew, as the tape does.
	ui.Click("Claude Code · sonnet")
	ui.Fill("Model", "opus")
	ui.Click("Save")
	ui.Fill("Message", "Tell a long story")
	ui.Click("Send")
	ui.Sees("Once upon a time", "Claude Code is working")
	ui.Click("Stop")
	ui.Sees("Stopped.")

	tab := chrome.UI()
	tab.Click("Settings")
	tab.Choose("Language", "zh")
	tab.Click("对话")
	narrow := func() {
		tab.Do(protocol.EmulationSetDeviceMetricsOverride{Width: 360, Height: 700, DeviceScaleFactor: 1, Mobile: false})
		tab.Click("对话记录")
	}
	narrow()
	tab.Click("Order the kettle")
	tab.Sees("已拒绝", "已停止。")
	tab.Inspect("chat-chinese")
	narrow()
	tab.Click("删除 Order the kettle")
	tab.Click("删除")
	testkit.Eventually(t, "it is deleted", func() bool { return r.Run("chat", "list") == "no conversations" })
}

func TestViewOfAMissingOrSignedOutEngine(t *testing.T) {
	t.Parallel()
	r := playing(t, "codex", "signed-out")
	program := r.dir + "/codex"
	r.check(os.Rename(program, program+".away"))
	ui := r.Chrome().UI()
	ui.Click("Chat")
	ui.Sees("No agent program was found", "npm install -g @openai/codex")
	ui.Inspect("chat-missing")
	r.check(os.Rename(program+".away", program))
	ui.Click("Try again")
	ui.Fill("Message", "Hello")
	ui.Press("Enter")
	ui.Sees("Codex is signed out", "codex login")
	ui.Inspect("chat-signed-out")
	tape, _ := os.ReadFile(r.dir + "/tape")
	r.Write("../engine/tape", string(tape)+"=\ncrash no memory is left\n")
	ui.Click("Send again")
	ui.Sees("Codex has exited: no memory is left")
}
