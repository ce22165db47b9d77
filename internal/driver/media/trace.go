package media

import (
	"context"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

const traceBufferKB = 64 << 10

// StartTrace begins to record what the Performance panel of DevTools shows.
func (c *Camera) StartTrace(ctx context.Context) error {
	err := protocol.TracingStart{TransferMode: "ReturnAsStream", TraceConfig: &protocol.TracingTraceConfig{
		RecordMode: "recordUntilFull", TraceBufferSizeInKb: traceBufferKB, ExcludedCategories: []string{"*"},
		IncludedCategories: []string{
			"devtools.timeline", "loading", "blink.user_timing", "v8.execute", "latencyInfo", "disabled-by-default-devtools.timeline",
			"disabled-by-default-devtools.timeline.frame", "disabled-by-default-v8.cpu_profiler",
		},
	}}.Call(ctx, c.page.Session())
	if cdp.IsRefusal(err) {
		return errcode.Suggest(errcode.StopTrace,
			errcode.Errorf(errcode.Busy, "this browser is already recording a trace, and can record only one"))
	}
	return err
}

// StopTrace returns the trace as JSON, and whether its buffer ran full.
func (c *Camera) StopTrace(ctx context.Context) (trace []byte, lostData bool, err error) {
	session, complete := c.page.Session(), make(chan protocol.TracingTracingComplete, 1)
	defer session.Listen(func(event cdp.Event) {
		if event.Method == protocol.EventTracingTracingComplete && len(complete) == 0 {
			complete <- cdp.ParamsOf[protocol.TracingTracingComplete](event)
		}
	})()
	err = protocol.TracingEnd{}.Call(ctx, session)
	if cdp.IsRefusal(err) {
		err = errcode.Suggest(errcode.StartTrace, errcode.Errorf(errcode.NotFound, "this tab is recording no trace"))
	}
	if err != nil {
		return nil, false, err
	}
	select {
	case done := <-complete:
		trace, err = readStream(ctx, session, done.Stream)
		return trace, done.DataLossOccurred, err
	case <-session.Done():
		return nil, false, c.page.Ended()
	case <-ctx.Done():
		return nil, false, context.Cause(ctx)
	}
}

func readStream(ctx context.Context, session *cdp.Session, stream string) (all []byte, err error) {
	defer protocol.IOClose{Handle: stream}.Send(session)
	for {
		chunk, err := protocol.IORead{Handle: stream, Size: 4 << 20}.Call(ctx, session)
		if err != nil {
			return nil, err
		}
		data, err := cdp.Bytes(chunk.Data, chunk.Base64Encoded)
		all = append(all, data...)
		if err != nil || chunk.EOF {
			return all, err
		}
	}
}

// Metrics are the browser's counters for the page, such as Nodes and JSHeapUsedSize.
func (c *Camera) Metrics(ctx context.Context) (map[string]float64, error) {
	result, err := protocol.PerformanceGetMetrics{}.Call(ctx, c.page.Session())
	metrics := make(map[string]float64, len(result.Metrics))
	for _, metric := range result.Metrics {
		metrics[metric.Name] = metric.Value
	}
	return metrics, err
}
