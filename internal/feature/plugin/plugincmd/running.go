package plugincmd

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/plugin"
	"github.com/deckhand/deckhand/internal/feature/plugin/bridge"
	"github.com/deckhand/deckhand/internal/feature/plugin/manifest"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/reply"
)

const (
	// The driver stops waiting this long before a call's deadline, so a plugin's own time ends there.
	timeToReply       = 3 * time.Second
	logLinesInFailure = 10
	maxTips           = 20
)

// A runner runs one command of a plugin.
type runner struct {
	*Toolset
	record  *plugin.Record
	site    manifest.Site
	command manifest.Command
	// bundle is the script of a plugin that the library does not hold.
	bundle            string
	isBuiltIn, isTest bool
	// player is for a test whose requests do not go straight to the site.
	player *recording.Player
}

// outcome is what js/main.ts makes of a handler's value.
type outcome struct {
	Failure *string
	Code    string
	Data    json.RawMessage
	Tips    []string
	// Misfits say where the data departs from the command's schema.
	Misfits []string
}

func (r runner) run(ctx context.Context, op *site.Operation) (got result, err error) {
	pace := r.pace(op.Settings())
	if pace == (site.Pace{}) || r.command.SignsOut {
		return r.runNow(ctx, op)
	}
	err = op.Paced(ctx, pace, r.purpose(), func() (err error) {
		got, err = r.runNow(ctx, op)
		return err
	})
	return got, err
}

func (r runner) runNow(ctx context.Context, op *site.Operation) (result, error) {
	pluginBridge := &bridge.Bridge{
		Plugin: r.record.Name, Grants: r.record.Granted, Operation: op, Secrets: r.Secrets, Via: r.Sessions.Via, Player: r.player,
	}
	credentials := &pluginBridge.Credentials
	got, err := r.call(ctx, op, pluginBridge)
	log := pluginBridge.Log
	for i, line := range log {
		log[i] = op.Mask(credentials.Scrub(line))
		r.Logger.Debug("a plugin's console", "plugin", r.record.Name, "line", log[i])
	}
	mask := func(text string) string { return op.Mask(credentials.Mask(text)) }
	if err == nil && len(got.Misfits) > 0 && !r.site.ChecksResults {
		got.Tips, got.Misfits = append([]string{misfitWords(got.Misfits)}, got.Tips...), nil
	}
	if err == nil && len(got.Misfits) > 0 && !r.isTest {
		err = r.misfit(mask(misfitWords(got.Misfits)))
	}
	tips := slices.Concat(got.Tips[:min(len(got.Tips), maxTips)], last(pluginBridge.Warnings, maxTips))
	for i, tip := range tips {
		tips[i] = textfmt.Shorten(strings.Join(strings.Fields(mask(tip)), " "), 500)
	}
	if err == nil && got.Failure != nil {
		err = errcode.Errorf(sandbox.CodeOf(got.Code, errcode.PlatformError), "%.2000s", mask(*got.Failure))
	}
	if err == nil && r.command.SignsOut {
		_, err = op.Account().SignOut()
	}
	if err == nil {
		return result{data: got.Data, tips: tips, log: log, misfits: got.Misfits, code: pluginBridge.LoginCode, mask: op.Mask}, nil
	}
	failure := errcode.From(err)
	if pluginBridge.Writes > 0 && failure.Code != errcode.OutcomeUnknown {
		failure.Code, failure.Message = errcode.OutcomeUnknown, "a write was sent and may have taken effect, but: "+failure.Message
	}
	message := []string{credentials.Scrub(failure.Message)}
	lines := slices.Concat(message, prefixed("tip: ", tips), prefixed("console: ", last(log, logLinesInFailure)))
	failure.Message = strings.Join(lines, "\n")
	return result{tips: tips}, failure
}

func misfitWords(misfits []string) string {
	words := "the result does not fit its schema: " + strings.Join(misfits[:min(len(misfits), maxDifferences)], "; ")
	return textfmt.Shorten(words, 1000)
}

func (r runner) misfit(words string) error {
	if r.command.Effect != "read" {
		return errcode.Errorf(errcode.OutcomeUnknown, "the command ran and may have taken effect, but %s", words)
	}
	return errcode.Errorf(errcode.PlatformError, "%s. The site may have changed; `deckhand plugin test %s --live` checks all its commands",
		words, r.record.Name)
}

func last(lines []string, count int) []string { return lines[max(len(lines)-count, 0):] }

func (r runner) call(ctx context.Context, op *site.Operation, pluginBridge *bridge.Bridge) (got outcome, err error) {
	params, err := textfmt.JSON(op.Params)
	if err != nil {
		return got, err
	}
	left := op.Left() - timeToReply
	if left <= 0 {
		return got, errcode.Errorf(errcode.Timeout, "the call ran out of time while it waited for earlier ones, and did not run")
	}
	bundle := r.bundle
	if bundle == "" {
		bundle, err = r.library.Bundle(r.record)
	}
	if err != nil {
		return got, err
	}
	worker, err := r.workers.acquire(r.record.Digest, r.library.Program)
	if err != nil {
		return got, err
	}
	defer r.workers.release(r.record.Digest, worker)
	settings := op.Settings()
	call := sandbox.Call{
		Site: r.site.Name, Command: r.command.Name, Params: params, Account: op.Account().Profile, WorkDir: op.Client.WorkDir,
		Headed: settings.Headed || settings.CDP != "", Millis: left.Milliseconds(), ActionTimeout: settings.ActionTimeout.Milliseconds(),
		Replayed: pluginBridge.Player != nil && pluginBridge.Player.IsOffline(),
	}
	err = pluginBridge.Serve(ctx, func(ctx context.Context, serve sandbox.Handler) error {
		value, err := worker.Run(ctx, bundle, call, serve)
		if err == nil && json.Unmarshal(value, &got) != nil {
			return errcode.Errorf(errcode.ScriptError, "the plugin's result cannot be read")
		}
		return err
	})
	return got, err
}

func prefixed(prefix string, lines []string) (out []string) {
	for _, line := range lines {
		out = append(out, prefix+line)
	}
	return out
}

// A result is a command's data. Its tips are for readers, and its console for the person at the command line.
type result struct {
	data      json.RawMessage
	tips, log []string
	// misfits are an error, except in a test.
	misfits []string
	code    *bridge.LoginCode
	mask    func(string) string
}

func (r result) MarshalJSON() ([]byte, error) { return textfmt.JSON(r.data) }

func (r result) Images() []command.Image {
	if r.code == nil {
		return nil
	}
	return []command.Image{r.code.Image}
}

func (r result) Tips() []string { return r.tips }

// Text is cut to what a client takes in one reply.
func (r result) Text() string {
	text := r.mask(string(r.data))
	if len(text) > reply.MaxBudget {
		start := strings.ToValidUTF8(text[:reply.MaxBudget], "")
		text = fmt.Sprintf("%s\ncut: that is %d of %d KB; ask the command for less", start, reply.MaxBudget>>10, len(text)>>10)
	}
	return strings.Join(append([]string{text}, prefixed("tip: ", r.tips)...), "\n")
}

func (r result) Print() string {
	var indented bytes.Buffer
	_ = json.Indent(&indented, r.data, "", "  ") // it has been decoded once
	lines := prefixed("console: ", r.log)
	if r.code != nil {
		lines = append(lines, r.code.Print())
	}
	return strings.Join(slices.Concat(lines, []string{indented.String()}, prefixed("tip: ", r.tips)), "\n")
}
