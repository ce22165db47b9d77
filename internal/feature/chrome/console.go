package chrome

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

type consoleParams struct {
	URL               string `json:"url" help:"read the tab that is at this address, or a new one"`
	Mode              string `json:"mode" enum:"snapshot,buffer" hint:"buffer: earlier pages too" help:"snapshot is what the present page has logged; buffer includes the tab's earlier pages"`
	Buffer            bool   `json:"buffer" help:"in place of mode"`
	IncludeExceptions *bool  `json:"includeExceptions" help:"true by default"`
	MaxMessages       int    `json:"maxMessages" min:"1" max:"10000" help:"how many of the newest to show; 100 by default"`
	Limit             int    `json:"limit" min:"1" max:"10000" help:"in place of maxMessages"`
	Pattern           string `json:"pattern" help:"a regular expression, bare or as /re/flags"`
	OnlyErrors        bool   `json:"onlyErrors" help:"leave out what is less than an error"`
	Clear             bool   `json:"clear" help:"forget the messages first"`
	ClearAfterRead    bool   `json:"clearAfterRead" help:"forget them afterwards"`
	tabSelector
	backgroundParam
}

func (p consoleParams) expression() (*regexp.Regexp, error) {
	source := p.Pattern
	if parts := regexp.MustCompile(`(?s)^/(.+)/([gimsuy]*)$`).FindStringSubmatch(source); parts != nil {
		source = "(?" + strings.NewReplacer("g", "", "u", "", "y", "").Replace(parts[2]) + ":" + parts[1] + ")"
	}
	expression, err := regexp.Compile(source)
	if err != nil {
		return nil, errcode.Invalid("Invalid parameters: pattern: %v", err)
	}
	return expression, nil
}

func (j *job) console(ctx context.Context, p consoleParams) (result, error) {
	began := time.Now()
	expression, err := p.expression()
	if err == nil {
		err = j.enterAt(ctx, p.URL, p.tabSelector, p.Background)
	}
	if err == nil {
		err = j.page.Console.Enable(ctx)
	}
	if err != nil {
		return result{}, err
	}
	if p.Clear {
		j.page.Console.Clear()
	}
	all, dropped := j.page.Console.Messages(p.Buffer || p.Mode == "buffer")
	if p.ClearAfterRead {
		j.page.Console.Clear()
	}
	messages, exceptions := []command.Object{}, []command.Object{}
	mask := maskerFor(ctx, j.page).mask
	for _, m := range all {
		at, text, address := m.Time.UnixMilli(), mask(m.Text), mask(m.URL)
		switch {
		case !expression.MatchString(m.Text):
		case m.Level == "exception":
			if *cmp.Or(p.IncludeExceptions, new(true)) {
				exceptions = append(exceptions, command.Members("timestamp", at, "text", text, "url", address,
					"lineNumber", m.Line, "columnNumber", m.Column))
			}
		case !p.OnlyErrors || m.Level == "error" || m.Level == "assert":
			args := make([]string, min(len(m.Args), 10))
			for i := range args {
				args[i] = textfmt.Shorten(j.call.Mask(mask(m.Args[i])), 200)
			}
			messages = append(messages, command.Members("timestamp", at, "level", m.Level, "text", text, "args", args,
				"source", "console-api", "url", address, "lineNumber", m.Line))
		}
	}
	limit, found := cmp.Or(p.Limit, p.MaxMessages, 100), len(messages)+len(exceptions)
	messages, exceptions = messages[max(len(messages)-limit, 0):], exceptions[max(len(exceptions)-limit, 0):]
	if len(all) > 0 {
		began = all[0].Time
	}
	j.tab.URL = j.page.URL()
	title, err := j.page.Title(ctx)
	return succeeded("tabId", j.tab.ID, "tabUrl", j.tab.shownURL(), "tabTitle", mask(title)).with(period(began, time.Now())...).with(
		"messages", messages, "exceptions", exceptions, "messageCount", len(messages), "exceptionCount", len(exceptions),
		"messageLimitReached", found > len(messages)+len(exceptions), "droppedMessageCount", dropped, "droppedExceptionCount", 0), err
}

func period(began, ended time.Time) []any {
	return []any{
		"captureStartTime", began.UnixMilli(), "captureEndTime", ended.UnixMilli(), "totalDurationMs", ended.Sub(began).Milliseconds(),
	}
}
