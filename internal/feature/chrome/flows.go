package chrome

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

func (j *job) listPublished(_ context.Context, _ command.None) (result, error) {
	all, err := flow.Store{Home: j.Home}.Published()
	published := []command.Object{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if tool := j.Registry.Named(flow.ToolName(name)); tool != nil {
			published = append(published, command.Members("id", name, "slug", name, "version", 1, "name", name,
				"description", tool.Summary, "args", tool.Schema(command.Terse)))
		}
	}
	return succeeded("published", published), err
}

type flowParams struct {
	FlowID         string         `json:"flowId" is:"required" help:"a published flow's name"`
	Args           map[string]any `json:"args" is:"private" help:"values by the names of its variables"`
	TabTarget      string         `json:"tabTarget" enum:"current,new" help:"current by default"`
	Refresh        bool           `json:"refresh" help:"load the page again first"`
	CaptureNetwork bool           `json:"captureNetwork" help:"answer with the first tab's requests too"`
	ReturnLogs     bool           `json:"returnLogs" help:"answer with each step's entry too"`
	TimeoutMs      *int           `json:"timeoutMs" min:"1" max:"86400000" help:"for the whole run; each step has its own in any case"`
	StartURL       string         `json:"startUrl" help:"open this first"`
}

// runFlow runs what a person published, with the grants that they approved.
func (j *job) runFlow(ctx context.Context, p flowParams) (result, error) {
	name := strings.TrimPrefix(p.FlowID, "flow.")
	published, err := flow.Store{Home: j.Home}.Published()
	if err != nil {
		return result{}, err
	}
	if _, found := published[name]; !found {
		return result{}, errcode.Errorf(errcode.NotFound,
			"no flow %.100q is published; %s lists those that are, and a person can add one with %s",
			name, command.Mention("record_replay_list_published"), command.Mention("flow publish"))
	}
	if p.TimeoutMs != nil {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, millis(p.TimeoutMs, 0))
		defer cancel()
	}
	if err := j.prepareForFlow(ctx, p); err != nil {
		return result{}, err
	}
	captures := p.CaptureNetwork && j.page.Network.CaptureBegan().IsZero()
	if captures {
		j.page.Network.StartCapture(network.CaptureOptions{MaxRequests: maxRequests, MaxTime: 24 * time.Hour})
	} else if p.CaptureNetwork {
		j.call.Note("the requests go to the capture that this tab already has")
	}
	args := map[string]any{}
	maps.Copy(args, p.Args)
	reply, failure := j.request(ctx, flow.ToolName(name), false, args, flow.Toolset)
	members := j.membersOfRun(dataOf[flow.Record](reply), p.ReturnLogs)
	if captures {
		network, _ := j.stopCapture(context.WithoutCancel(ctx), tabSelector{TabID: &j.tab.ID}) // the flow may have closed its tab
		members = append(members, "network", network.Object)
	}
	if failure != nil {
		return result{}, withFields(failure, members...)
	}
	return succeeded(members...), nil
}

func (j *job) prepareForFlow(ctx context.Context, p flowParams) error {
	if _, noTab := j.find(ctx, tabSelector{}); p.TabTarget == "new" || errcode.Of(noTab) == errcode.NotFound {
		_, err := j.open(ctx, createParams{URL: p.StartURL})
		return err
	}
	err := j.enter(ctx, tabSelector{})
	if err == nil && p.StartURL != "" {
		_, err = j.step(ctx, "goto", "url", p.StartURL)
	} else if err == nil && p.Refresh {
		_, err = j.step(ctx, "refresh")
	}
	return err
}

func (j *job) membersOfRun(record flow.Record, withLogs bool) []any {
	if record.ID == "" {
		return nil
	}
	failed, logs, address := 0, []command.Object{}, ""
	for _, entry := range record.Entries {
		if entry.Status == flow.Failed {
			failed++
		}
		status := cmp.Or(map[flow.Status]string{flow.Succeeded: "success", flow.Retried: "retrying"}[entry.Status], string(entry.Status))
		logs = append(logs, command.Members("stepId", entry.Step, "status", status, "message", entry.Message, "tookMs", entry.Millis))
	}
	if current := j.turn.Current(); current != nil {
		address = tab{URL: current.URL()}.shownURL()
	}
	members := []any{
		"runId", record.ID, "url", address, "outputs", asJSON(cmp.Or(string(record.Outputs), "{}")), "paused", false,
		"summary", command.Members("total", record.StepsRun+failed, "success", record.StepsRun, "failed", failed,
			"tookMs", record.Finished.Sub(record.Started).Milliseconds()),
	}
	if withLogs {
		members = append(members, "logs", logs)
	}
	return members
}
