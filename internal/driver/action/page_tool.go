package action

import (
	"context"
	"encoding/json"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/driver/webmcp"
)

// CallTool calls one of the page's WebMCP tools, and returns its output, or nil if it has given none.
func (a *Action) CallTool(ctx context.Context, tool webmcp.Tool, input map[string]any) (json.RawMessage, error) {
	a.start(CallTool)
	if err := tool.Check(input); err != nil {
		return nil, err
	}
	tool.Doc.CallAsync("watch")
	a.watch(ctx, tool.Doc)
	a.inputSent = true
	step := Step{Kind: CallTool, Outcome: MaybeDone, Target: textfmt.Quote(tool.Name), OnlyFilled: tool.OnlyFills}
	output, hasEnded, err := invokeTool(ctx, a, tool, input)
	if err != nil && !page.IsInterruption(err) {
		return nil, err
	}
	if hasEnded || tool.OnlyFills {
		step.Outcome = Done
	}
	a.selfEvident = output != nil
	a.record(step)
	return output, nil
}

func invokeTool(ctx context.Context, a *Action, tool webmcp.Tool, input map[string]any) (output json.RawMessage, hasEnded bool, err error) {
	call, err := tool.Invoke(ctx, input)
	if err != nil {
		return nil, false, err
	}
	defer call.Stop()
	// A form that is only filled responds when it is sent.
	if !tool.OnlyFills {
		if err := a.page.WaitFor(ctx, time.Until(a.deadline.At()), call.HasEnded); err != nil {
			return nil, false, err
		}
		if !call.HasEnded() {
			call.Cancel()
			return nil, false, errcode.Suggest(errcode.CheckBeforeRetry,
				errcode.Errorf(errcode.OutcomeUnknown, "the page's tool %s did not answer in time", textfmt.Quote(tool.Name)))
		}
	}
	if _, err := a.settle(ctx); err != nil {
		return nil, false, err
	}
	output, err = call.Output()
	return output, call.HasEnded(), err
}
