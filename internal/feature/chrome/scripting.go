package chrome

import (
	"cmp"
	"context"
	_ "embed" // the scripts
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/feature/userscript"
	"github.com/deckhand/deckhand/internal/session/writes"
)

// `make generate` bundles these functions from the modules in js.
var (
	//go:embed dist/replace.js
	replaceScript string
	//go:embed dist/send.js
	sendScript string
)

const injectedWorld = "injected script"

type javascriptParams struct {
	Code           string `json:"code" is:"required" help:"the body of an async function"`
	TimeoutMs      *int   `json:"timeoutMs" min:"1" max:"600000" help:"15000 by default"`
	MaxOutputBytes int    `json:"maxOutputBytes" min:"1" max:"16777216" help:"51200 by default"`
	tabSelector
}

func (p javascriptParams) Wait() time.Duration { return millis(p.TimeoutMs, 15*time.Second) }

func (j *job) javascript(ctx context.Context, p javascriptParams) (result, error) {
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	began := time.Now()
	// The driver keeps the last second for stopping the script.
	limited, cancel := clock.WithTimeout(ctx, p.Wait()+time.Second, nil)
	defer cancel()
	reply, err := j.request(limited, "evaluate-fn", false, command.Members("fn", p.Code, "timeout", p.Wait().Milliseconds()), "browser")
	if err != nil {
		failure := errcode.From(err)
		if failure.Code == errcode.ScriptError {
			failure.Message = maskerFor(ctx, j.page).mask(failure.Message)
		}
		return result{}, withFields(failure, "kind", kindOfFailure(failure, p.Code))
	}
	elapsed, value := time.Since(began), dataOf[struct{ Result json.RawMessage }](reply).Result
	text := string(value)
	if isUndefined(reply) {
		text = "undefined"
	} else if strings.HasPrefix(text, `"`) {
		_ = json.Unmarshal(value, &text) // it came as JSON
	}
	shown, warnings := maskerFor(ctx, j.page).mask(text), []string{}
	redacted, limit := shown != text, cmp.Or(p.MaxOutputBytes, 51200)
	if len(shown) > limit {
		warnings = append(warnings, fmt.Sprintf("the result has %d bytes; raise maxOutputBytes, or return less", len(shown)))
		shown = strings.ToValidUTF8(shown[:limit], "")
	} else if text == "undefined" && !strings.Contains(p.Code, "return") {
		warnings = append(warnings, "the code is a function's body, so it needs return to have a result")
	}
	truncated := len(warnings) > 0 && text != "undefined"
	return succeeded("tabId", j.tab.ID, "engine", "cdp", "result", shown, "truncated", truncated, "redacted", redacted,
		"warnings", warnings, "metrics", command.Members("elapsedMs", elapsed.Milliseconds())), nil
}

// isUndefined reports whether evaluate-fn had no result. Its data shows that as null, as it does a result of null.
func isUndefined(evaluated command.Reply) bool {
	told, _ := evaluated.Result.(command.Told)
	return slices.ContainsFunc(told.Members, func(m command.Member) bool { return m.Name == "result" && m.Value == nil })
}

// parses reports whether code is valid as statements or as an expression; evaluate-fn takes both.
func parses(code string) bool {
	return userscript.CheckSyntax(code) == nil || userscript.CheckSyntax("("+strings.TrimRight(code, "; \n")+"\n)") == nil
}

func kindOfFailure(failure *errcode.Error, code string) string {
	switch {
	case failure.Code == errcode.Timeout:
		return "timeout"
	case failure.Code != errcode.ScriptError:
		return "cdp_error"
	case !parses(code): // the name of the thrown error would not do, since JSON.parse throws a SyntaxError too
		return "syntax_error"
	}
	return "runtime_error"
}

type injectParams struct {
	Type     string `json:"type" enum:"ISOLATED,MAIN" alias:"world" help:"MAIN sees the page's variables; ISOLATED by default"`
	JSScript string `json:"jsScript" alias:"script" is:"required" help:"the script"`
	Args     any    `json:"args" type:"object" is:"private" help:"a value that the script reads as args"`
	URL      string `json:"url" help:"use the tab that is at this address, or a new one"`
	tabSelector
	backgroundParam
}

// inInjected calls a function of js/injected.js.
func (j *job) inInjected(ctx context.Context, function string, args ...any) (json.RawMessage, error) {
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return nil, err
	}
	source := fmt.Sprintf("return (%s)(...%s)", function, encoded)
	return j.page.MainFrame().LoadedDocuments()[0].Run(ctx, page.Script{Source: source, World: injectedWorld})
}

func (j *job) injectScript(ctx context.Context, p injectParams) (result, error) {
	if err := j.Userscripts.CheckMayRun(j.turn); err != nil {
		return result{}, err
	}
	if err := j.enterAt(ctx, p.URL, p.tabSelector, p.Background); err != nil {
		return result{}, err
	}
	args, err := json.Marshal(p.Args)
	if err == nil {
		err = writes.ConfirmScript(ctx, j.page, p.JSScript+"\nargs: "+string(args))
	}
	if err == nil {
		_, err = j.inInjected(ctx, replaceScript, p.Type == userscript.Main)
	}
	script := page.Script{Source: fmt.Sprintf("const args=%s;return(async()=>{%s\n})()", args, p.JSScript), World: injectedWorld}
	if p.Type == userscript.Main {
		script.World = ""
	}
	if err == nil {
		_, err = j.page.MainFrame().LoadedDocuments()[0].Run(ctx, script)
	}
	return plain("injected", true, "tabId", j.tab.ID), err
}

type commandParams struct {
	EventName string `json:"eventName" alias:"command" is:"required" help:"the action that the script hears"`
	Payload   any    `json:"payload" type:"string" is:"private" help:"what goes with it"`
	tabSelector
}

func (j *job) sendToInjected(ctx context.Context, p commandParams) (result, error) {
	if err := j.turn.RefuseWhileSecretIsHeld(); err != nil {
		return result{}, err
	}
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	if err := writes.ConfirmScript(ctx, j.page, p.EventName+" "+asText(p.Payload)); err != nil {
		return result{}, err
	}
	raw, err := j.inInjected(ctx, sendScript, p.EventName, p.Payload)
	if err != nil {
		return result{}, err
	}
	var answer struct {
		Data           json.RawMessage
		Error, Problem string
	}
	if err := json.Unmarshal(raw, &answer); err != nil {
		return result{}, err
	}
	switch {
	case answer.Problem == "absent":
		return result{}, errcode.Errorf(errcode.NotFound, "this page has no injected script; one lasts until its page is left. Use %s",
			command.Mention("chrome_inject_script"))
	case answer.Problem != "":
		return result{}, errcode.Errorf(errcode.OutcomeUnknown, "the command was sent, but the script did not answer it")
	case answer.Error != "":
		thrown := textfmt.Quote(textfmt.Shorten(answer.Error, 1000))
		return result{}, errcode.Errorf(errcode.ScriptError, "the script answered with the error %s", thrown)
	}
	return plain("data", maskerFor(ctx, j.page).value(answer.Data)), nil
}
