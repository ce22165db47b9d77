package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
)

const (
	loadTimeout = 5 * time.Second
	// busyTimeout is how long a script may compute without awaiting anything.
	busyTimeout  = 10 * time.Second
	maxCallDepth = 5000
	// maxPending bounds the requests and timers that a script has open.
	maxPending = 1000
)

// A jsEngine is one plugin, loaded for one call. Only the server's goroutine uses it.
type jsEngine struct {
	*server
	vm         *goja.Runtime
	exports    *goja.Object // of js/main.ts
	mayRequest bool

	// pending has a timer's due time, and the zero time for a request.
	pending  map[int64]time.Time
	rejected []*goja.Promise
}

// load runs a plugin's default export in a new engine.
func (s *server) load(ctx context.Context, bundle string) (*jsEngine, error) {
	e := &jsEngine{server: s, vm: goja.New(), pending: map[int64]time.Time{}}
	e.vm.SetMaxCallStackSize(maxCallDepth)
	e.vm.SetParserOptions(parser.WithDisableSourceMaps) // or eval could name a file as its map
	e.vm.SetPromiseRejectionTracker(func(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
		if operation == goja.PromiseRejectionReject {
			e.rejected = append(e.rejected, promise)
		} else {
			e.rejected = slices.DeleteFunc(e.rejected, func(other *goja.Promise) bool { return other == promise })
		}
	})
	runtime, err := s.programs.api()
	if err != nil {
		return nil, err
	}
	plugin, err := s.programs.of("plugin", bundle)
	if err != nil {
		return nil, errcode.Errorf(errcode.ScriptError, "the engine cannot read it: %.400v", err)
	}
	e.exports, err = e.instantiate(runtime, e.natives())
	if err != nil {
		return nil, err
	}
	module, err := e.vm.RunProgram(plugin)
	if err == nil {
		_, err = e.run(ctx, time.Now().Add(loadTimeout), "load", module)
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

// instantiate runs a module, and returns its exports. Every require in it returns imported.
func (e *jsEngine) instantiate(program *goja.Program, imported any) (*goja.Object, error) {
	value, err := e.vm.RunProgram(program)
	if err != nil {
		return nil, err
	}
	define, _ := goja.AssertFunction(value)
	module := e.vm.NewObject()
	if _, err := define(goja.Undefined(), module, goja.Undefined(), e.vm.ToValue(func() any { return imported })); err != nil {
		return nil, err
	}
	return module.Get("exports").ToObject(e.vm), nil
}

// run calls an async export, and feeds it answers and timers until its promise has settled.
func (e *jsEngine) run(ctx context.Context, deadline time.Time, export string, args ...any) (json.RawMessage, error) {
	defer context.AfterFunc(ctx, func() { e.vm.Interrupt("was cancelled") })()
	value, err := e.enter(deadline, export, args...)
	if err != nil {
		return nil, err
	}
	promise := value.Export().(*goja.Promise)
	for promise.State() == goja.PromiseStatePending {
		if len(e.pending) == 0 && len(e.rejected) > 0 {
			break
		}
		if err := e.next(deadline); err != nil {
			return nil, err
		}
	}
	switch {
	case promise.State() == goja.PromiseStateRejected:
		return nil, e.thrown(promise.Result(), "")
	case len(e.rejected) > 0:
		// Were this dropped, a click that lacks its await would fail unseen.
		return nil, e.thrown(e.rejected[0].Result(), "; nothing awaited this")
	}
	return json.RawMessage(promise.Result().String()), nil
}

// next waits for one event and hands it to the script.
func (e *jsEngine) next(deadline time.Time) (err error) {
	if len(e.pending) == 0 {
		return errcode.Errorf(errcode.ScriptError, "the plugin awaits a promise that nothing can settle any more")
	}
	timer, wake := int64(0), deadline
	for id, due := range e.pending {
		if !due.IsZero() && (due.Before(wake) || due.Equal(wake) && id < timer) {
			timer, wake = id, due
		}
	}
	select {
	case m, open := <-e.messages:
		if !open {
			return context.Canceled
		}
		if _, awaited := e.pending[m.ID]; awaited {
			delete(e.pending, m.ID)
			answer, _ := textfmt.JSON(m) // it was JSON a moment ago
			_, err = e.enter(deadline, "deliver", m.ID, string(answer))
		}
	case <-time.After(time.Until(wake)):
		if timer == 0 {
			return e.outOfTime()
		}
		delete(e.pending, timer)
		_, err = e.enter(deadline, "deliver", timer, "{}")
	}
	return err
}

func (e *jsEngine) outOfTime() error {
	failure := &errcode.Error{Code: errcode.Timeout, Message: "the plugin ran out of time, and may have run in part"}
	if stack, err := e.enter(time.Now().Add(time.Second), "waitingAt"); err == nil {
		failure.Message += locationIn(stack.String())
	}
	return failure
}

// enter calls an export, and then every job that promises have queued.
func (e *jsEngine) enter(deadline time.Time, export string, args ...any) (value goja.Value, err error) {
	limit := min(max(time.Until(deadline), time.Second), busyTimeout)
	watchdog := time.AfterFunc(limit, func() {
		const format = "computed for %s without a pause, perhaps in an endless loop, and was stopped"
		e.vm.Interrupt(fmt.Sprintf(format, limit.Round(time.Second)))
	})
	defer watchdog.Stop()
	defer func() {
		if cause := recover(); cause != nil {
			err = errcode.Errorf(errcode.ScriptError, "the engine failed on this plugin: %.200v", cause)
		}
	}()
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		values[i] = e.vm.ToValue(arg)
	}
	function, _ := goja.AssertFunction(e.exports.Get(export))
	value, err = function(goja.Undefined(), values...)
	if stopped, is := errors.AsType[*goja.InterruptedError](err); is {
		return nil, errcode.Errorf(errcode.Timeout, "the plugin %v%s", stopped.Value(), locationIn(stopped.String()))
	}
	if overflow, is := errors.AsType[*goja.StackOverflowError](err); is {
		return nil, errcode.Errorf(errcode.ScriptError, "the plugin's calls nest more than %d deep, perhaps in an endless recursion%s",
			maxCallDepth, locationIn(overflow.String()))
	}
	if exception, is := errors.AsType[*goja.Exception](err); is && export != "explain" {
		return nil, e.thrown(exception.Value(), "")
	}
	return value, err
}
