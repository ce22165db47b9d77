package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

type args = map[string]any

// A request is one call of an MCP tool.
type request struct {
	tool string
	args args
}

// A tool says how one program is started and spoken to.
type tool struct {
	name    string
	command []string
	env     []string
	// stop ends what the program leaves running, and title is its command line for the page's title.
	stop, open, title []string
	// reference finds an element's reference in a line of a reply.
	reference *regexp.Regexp
	// snapshots go from the tersest to the whole page.
	snapshots []request

	navigate, click, evaluate func(string) request
	fill, choose              func(reference, value string) request
	screenshot                request
}

func deckhand(program, browser string) tool {
	number := func(reference string) int {
		n, _ := strconv.Atoi(reference) // the pattern matches only digits
		return n
	}
	return tool{
		name: "deckhand", command: []string{program, "mcp"}, env: []string{"DECKHAND_BROWSER=" + browser},
		stop: []string{program, "daemon", "stop"}, open: []string{program, "goto"}, title: []string{program, "title"},
		reference:  regexp.MustCompile(`\[(\d+)\]$`),
		snapshots:  []request{{"browser_snapshot", args{}}, {"browser_snapshot", args{"max_tokens": 0}}},
		screenshot: request{"browser_screenshot", args{}},
		navigate:   func(url string) request { return request{"browser_navigate", args{"url": url}} },
		click:      func(r string) request { return request{"browser_click", args{"index": number(r)}} },
		evaluate:   func(script string) request { return request{"browser_evaluate", args{"script": script}} },
		fill: func(r, value string) request {
			return request{"browser_form_input_fill", args{"index": number(r), "value": value}}
		},
		choose: func(r, value string) request {
			return request{"browser_select", args{"index": number(r), "value": value}}
		},
	}
}

// playwright is at its fastest: no pause after an action, and no code or snapshot file in the reply.
func playwright(modules, browser string) tool {
	return tool{
		name: "Playwright MCP",
		command: append([]string{"node", filepath.Join(modules, "@playwright/mcp/cli.js"), "--executable-path", browser},
			strings.Fields("--headless --isolated --no-sandbox --viewport-size 1280x720 --codegen none "+
				"--timeout-settle 0 --snapshot-mode none")...),
		reference:  regexp.MustCompile(`\[ref=(\w+)\]`),
		snapshots:  []request{{"browser_snapshot", args{}}},
		screenshot: request{"browser_take_screenshot", args{"scale": "css"}},
		navigate:   func(url string) request { return request{"browser_navigate", args{"url": url}} },
		click:      func(r string) request { return request{"browser_click", args{"target": r}} },
		evaluate:   func(script string) request { return request{"browser_evaluate", args{"function": "() => " + script}} },
		fill:       func(r, value string) request { return request{"browser_type", args{"target": r, "text": value}} },
		choose: func(r, value string) request {
			return request{"browser_select_option", args{"target": r, "values": []string{value}}}
		},
	}
}

func devTools(modules, browser string) tool {
	on := func(name string, given args) request {
		given["pageId"] = 1
		return request{name, given}
	}
	fill := func(r, value string) request { return on("fill", args{"uid": r, "value": value}) }
	return tool{
		name: "Chrome DevTools MCP",
		command: append([]string{"node", filepath.Join(modules, "chrome-devtools-mcp/build/src/bin/chrome-devtools-mcp.js"),
			"--executablePath=" + browser},
			strings.Fields("--headless --isolated --viewport=1280x720 --chromeArg=--no-sandbox "+
				"--no-usage-statistics --no-performance-crux")...),
		env:        []string{"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"},
		reference:  regexp.MustCompile(`^uid=(\w+) (?:link|button|textbox|searchbox|combobox|checkbox)`),
		snapshots:  []request{on("take_snapshot", args{})},
		screenshot: on("take_screenshot", args{}),
		navigate:   func(url string) request { return on("navigate_page", args{"url": url}) },
		click:      func(r string) request { return on("click", args{"uid": r}) },
		evaluate: func(script string) request {
			return on("evaluate_script", args{"function": "() => " + script, "waitForStableDom": false})
		},
		fill: fill, choose: fill,
	}
}

func agentBrowser(modules, browser string) (tool, error) {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	program := filepath.Join(modules, "agent-browser/bin/agent-browser-"+runtime.GOOS+"-"+arch)
	named := func(name string, given args) request { return request{"agent_browser_" + name, given} }
	return tool{
		name: "agent-browser", command: []string{program, "mcp"},
		env: []string{
			"AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_EXECUTABLE_PATH=" + browser,
			"AGENT_BROWSER_ARGS=--no-sandbox\n--disable-background-networking\n--window-size=1280,807",
		},
		stop: []string{program, "close"}, open: []string{program, "open"}, title: []string{program, "get", "title"},
		reference:  regexp.MustCompile(`\bref=(e\d+)`),
		snapshots:  []request{named("snapshot", args{}), named("snapshot", args{"interactive": false, "compact": true})},
		screenshot: named("screenshot", args{}),
		navigate:   func(url string) request { return named("open", args{"url": url}) },
		click:      func(r string) request { return named("click", args{"selector": "@" + r}) },
		evaluate:   func(script string) request { return named("eval", args{"script": script}) },
		fill:       func(r, value string) request { return named("fill", args{"selector": "@" + r, "text": value}) },
		choose: func(r, value string) request {
			return named("select", args{"selector": "@" + r, "values": []string{value}})
		},
	}, os.Chmod(program, 0o755) // its install script, which would also download a browser, was not run
}
