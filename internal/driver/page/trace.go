package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/cdp"
)

const traceBufferKB = 64 << 10

// StartTrace begins to record what the Performance panel of DevTools shows.
func (p *Page) StartTrace(ctx context.Context) error {
	err := p.tab.Session.Call(ctx, "Tracing.start", cdp.Params{"transferMode": "ReturnAsStream", "traceConfig": cdp.Params{
		"recordMode": "recordUntilFull", "traceBufferSizeInKb": traceBufferKB, "excludedCategories": []string{"*"},
		"includedCategories": []string{
			"devtools.timeline", "loading", "blink.user_timing", "v8.execute", "latencyInfo", "disabled-by-default-devtools.timeline",
			"disabled-by-default-devtools.timeline.frame", "disabled-by-default-v8.cpu_profiler",
		},
	}}, nil)
	if cdp.IsRefusal(err) {
		return errcode.Errorf(errcode.Busy, "this browser is already recording a trace, and can record only one; end it with %s", command.Mention("trace stop"))
	}
	return err
}

// StopTrace returns the trace as JSON, and whether its buffer ran full.
func (p *Page) StopTrace(ctx context.Context) (trace []byte, lostData bool, err error) {
	type completion struct {
		Stream           string
		DataLossOccurred bool
	}
	session, complete := p.tab.Session, make(chan completion, 1)
	defer session.Listen(func(event cdp.Event) {
		if event.Method == "Tracing.tracingComplete" && len(complete) == 0 {
			complete <- cdp.ParamsOf[completion](event)
		}
	})()
	if err := session.Call(ctx, "Tracing.end", nil, nil); cdp.IsRefusal(err) {
		return nil, false, errcode.Errorf(errcode.NotFound, "this tab is recording no trace; begin one with %s", command.Mention("trace start"))
	} else if err != nil {
		return nil, false, err
	}
	var done completion
	select {
	case done = <-complete:
	case <-session.Done():
		return nil, false, cmp.Or(p.Ended(), session.Err())
	case <-ctx.Done():
		return nil, false, context.Cause(ctx)
	}
	defer session.Send("IO.close", cdp.Params{"handle": done.Stream})
	for out := new(bytes.Buffer); ; {
		var chunk struct {
			Data               string
			Base64Encoded, EOF bool
		}
		if err := session.Call(ctx, "IO.read", cdp.Params{"handle": done.Stream, "size": 4 << 20}, &chunk); err != nil {
			return nil, false, err
		}
		data := []byte(chunk.Data)
		if chunk.Base64Encoded {
			if data, err = base64.StdEncoding.DecodeString(chunk.Data); err != nil {
				return nil, false, err
			}
		}
		if out.Write(data); chunk.EOF {
			return out.Bytes(), done.DataLossOccurred, nil
		}
	}
}

// Metrics are the browser's counters for the page, such as Nodes and JSHeapUsedSize.
func (p *Page) Metrics(ctx context.Context) (map[string]float64, error) {
	var answer metricList
	err := p.tab.Session.Call(ctx, "Performance.getMetrics", nil, &answer)
	return answer.byName(), err
}

type metricList struct {
	Metrics []struct {
		Name  string
		Value float64
	}
}

func (l metricList) byName() map[string]float64 {
	metrics := make(map[string]float64, len(l.Metrics))
	for _, metric := range l.Metrics {
		metrics[metric.Name] = metric.Value
	}
	return metrics
}
