//go:build unix

package ui_test

import (
	"fmt"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

func TestApprovals(t *testing.T) {
	t.Parallel()
	user, site := testkit.NewUser(t), shop(t)
	config := fmt.Sprintf("ssh_hosts: [%s]\nsecurity: {allowlist_exact: [cat]}", sshtest.Start(t).Entry("web", ""))
	user.Write("../.deckhand/config.yaml", config)
	agent := user.Agent("--tools", "browser,ssh,chrome")
	echo := func(word string) testkit.Args {
		return testkit.Args{"host_id": "web", "command": "echo", "args": []string{word}}
	}
	agent.Fails("SECURITY_DENY", "approve_command", echo("first"))
	agent.Open(site.URL)
	agent.Call("chrome_userscript", testkit.Args{"action": "create", "args": testkit.Args{
		"name": "Mark", "script": "document.title = 'marked' // \u202e", "matches": []string{"http://127.0.0.1/*"}, "runAt": "document_end",
	}})

	chrome := user.Chrome()
	ui := chrome.UI()
	ui.Sees("An agent asks to run a command on web", "echo first", "An agent wrote the userscript “Mark”")
	ui.Inspect("approvals")
	agent.Fails("SECURITY_DENY", "approve_command", echo("second"))
	ui.Sees("echo second")
	// The next request's button comes under the pointer.
	ui.DoubleClick("Refuse", func() {
		ui.Await(`!document.querySelector('.approval').innerText.includes('first')`)
		ui.Place("Refuse")
	})
	ui.Await(`!document.querySelector('[aria-busy=true]')`)
	testkit.Contains(t, user.Run("ssh", "requests"), "echo second")
	ui.Click("Approve")
	ui.Sees("Approved.")
	agent.Fails("SECURITY_DENY", "exec_command", echo("first"))
	testkit.Contains(t, agent.Call("exec_command", echo("second")), `second\n`)
	agent.Fails("SECURITY_DENY", "exec_command", echo("second"))

	ui.Click("Review")
	ui.Sees(`document.title = 'marked' // \u{202e}`)
	ui.Inspect("review")
	ui.Click("Approve")
	ui.Await(`!document.querySelector('.approval')`)
	testkit.Contains(t, user.Run("goto", site.URL), `"marked"`)

	user.Run("ui", "preferences", "--language", "zh")
	agent.Fails("SECURITY_DENY", "approve_command", echo("third"))
	ui.Reload()
	inChinese(desk{T: t, user: user, chrome: chrome, ui: ui}, site)
}

func inChinese(d desk, site *testkit.Site) {
	d.ui.Sees("echo third", "身份运行", "可使用 1 次")
	d.ui.Inspect("approvals-chinese")
	testkit.Lacks(d, d.ui.Eval(`document.querySelector('.approval').innerText`), "agent", "Uses", "refused")

	writeFlow(d.user, "lost", "version: 1\nsteps:\n  - click: Checkout\n    timeout: 100ms\n")
	d.visit("flows")
	d.ui.Click("运行 lost")
	d.ui.Click("开始运行")
	d.ui.Sees(`失败：页面上找不到 "Checkout"`)
	d.ui.Inspect("run-chinese")

	d.visit("flows")
	d.ui.Click("导入")
	d.ui.Upload("文件", d.user.Write("found.yaml", "{version: 1, steps: [back]}"))
	d.ui.Click("导入")
	d.ui.Sees("已导入 found。")

	panel := d.chrome.SidePanel()
	tab := d.chrome.Open(site.URL)
	panel.Click("管理")
	panel.Click("css=[href$=markers]")
	panel.Click("标记元素")
	panel.Fill("名称", "礼品")
	panel.Click("去选取")
	panel.Sees("请在页面中点击元素。")
	// Only the protocol sees into the picker's closed shadow root.
	var tree any
	if err := tab.Call(d.Context(), "DOM.getDocument", map[string]any{"depth": -1, "pierce": true}, &tree); err != nil {
		d.Fatal(err)
	}
	testkit.Contains(d, fmt.Sprint(tree), "点击或按空格键选中")
}
