package chrome

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
	"github.com/deckhand/deckhand/internal/feature/chrome/animation"
)

// A page with an open dialog draws nothing.
const frameTimeout = 5 * time.Second

// An actionMark is the label and the points by which a GIF shows an action.
type actionMark struct {
	label  string
	points []page.Point
}

type rendering struct {
	ClickIndicators any  `json:"clickIndicators" type:"boolean"`
	DragPaths       any  `json:"dragPaths" type:"boolean"`
	Labels          any  `json:"labels" type:"boolean"`
	DurationMs      *int `json:"durationMs" min:"0" max:"60000"`
}

type gifParams struct {
	Action            string       `json:"action" is:"required" enum:"start,auto_start,capture,status,stop,clear,export" help:"stop saves the GIF; export saves it again, or drops it on the page"`
	FPS               int          `json:"fps" min:"1" max:"30" help:"5 by default"`
	DurationMs        *int         `json:"durationMs" min:"1" max:"60000" help:"how long start records; 5000 by default"`
	MaxFrames         int          `json:"maxFrames" min:"1" max:"300" help:"50 by default, and 100 for auto_start"`
	Width             int          `json:"width" min:"16" max:"1920" help:"the most that the GIF measures; 800 by default"`
	Height            int          `json:"height" min:"16" max:"1920" help:"600 by default"`
	MaxColors         int          `json:"maxColors" min:"2" max:"256" help:"256 by default"`
	Filename          string       `json:"filename" help:"what the file's name begins with"`
	CaptureDelayMs    int          `json:"captureDelayMs" min:"0" max:"10000" help:"a pause before an action's frame, beyond the wait for the page to settle"`
	FrameDelayCs      int          `json:"frameDelayCs" min:"2" max:"6000" help:"how many hundredths of a second an action's frame shows; 20 by default"`
	Annotation        string       `json:"annotation" help:"for capture: a label, in ASCII"`
	EnhancedRendering *rendering   `json:"enhancedRendering" help:"draw clicks, drags and labels; durationMs is how long such a frame shows"`
	Download          *bool        `json:"download" help:"for export: false drops the GIF on an element"`
	Ref               string       `json:"ref" help:"the element to drop it on"`
	Selector          string       `json:"selector" help:"in place of ref"`
	Coordinates       *coordinates `json:"coordinates" help:"in place of ref"`
	tabSelector
}

// Wait leaves time to encode the longest recording.
func (gifParams) Wait() time.Duration { return 2 * time.Minute }

// A gifRecording holds the frames of a GIF. halt, afterAction and status accept a nil one.
type gifRecording struct {
	gifParams
	tabID int
	page  *driver.Tab
	began time.Time
	stop  func() // ends the steady recording, and waits for that
	// encoded is set once it has been stopped.
	encoded []byte

	mu          sync.Mutex
	frames      []animation.Frame
	last, ended time.Time
}

func (f *gifRecording) isAutomatic() bool { return f.Action == "auto_start" }

func (f *gifRecording) halt() {
	if f == nil {
		return
	}
	if f.stop != nil {
		f.stop()
	}
	f.end()
}

func (f *gifRecording) end() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ended = cmp.Or(f.ended, time.Now())
}

// captureFrame adds a frame, unless the recording has ended.
func (f *gifRecording) captureFrame(ctx context.Context, p *driver.Tab, frame animation.Frame) (err error) {
	ctx, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	frame.JPEG, err = p.Camera.ViewportJPEG(ctx, 85)
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.ended.IsZero() {
		return errcode.Errorf(errcode.Busy, "the recording has reached its limit; stop it, to save it")
	}
	if last := len(f.frames) - 1; last >= 0 && !f.isAutomatic() {
		f.frames[last].Delay = max(int(time.Since(f.last)/(10*time.Millisecond)), 2) // a slow page then plays at its true speed
	}
	f.frames, f.last = append(f.frames, frame), time.Now()
	if len(f.frames) == f.MaxFrames {
		f.ended = f.last
	}
	return nil
}

// recordAtFixedRate records at a steady rate.
func (f *gifRecording) recordAtFixedRate() {
	ctx, cancel := context.WithTimeout(context.Background(), millis(f.DurationMs, 5*time.Second))
	var rolling sync.WaitGroup
	f.stop = func() {
		cancel()
		rolling.Wait()
	}
	rolling.Go(func() {
		defer f.end()
		for ticks := time.Tick(time.Second / time.Duration(f.FPS)); f.page.Ended() == nil; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			// A frame that cannot be had, as during a navigation, leaves the last one showing.
			if errcode.Of(f.captureFrame(ctx, f.page, animation.Frame{Delay: 100 / f.FPS})) == errcode.Busy {
				return
			}
		}
	})
}

func (f *gifRecording) afterAction(ctx context.Context, p *driver.Tab, lastAction actionMark) {
	if f == nil || !f.isAutomatic() || f.encoded != nil || p.Dialog() != nil {
		return
	}
	if err := clock.Sleep(ctx, millis(&f.CaptureDelayMs, 0)); err != nil {
		return
	}
	frame := animation.Frame{Delay: f.FrameDelayCs}
	if r := f.EnhancedRendering; r != nil {
		if r.Labels != false {
			frame.Label = textfmt.Shorten(lastAction.label, 60)
		}
		width, height, err := p.ViewportSize(ctx)
		isDrawn := len(lastAction.points) == 1 && r.ClickIndicators != false || len(lastAction.points) > 1 && r.DragPaths != false
		for _, at := range lastAction.points {
			if err == nil && isDrawn {
				frame.Spots = append(frame.Spots, animation.Spot{X: at.X / width, Y: at.Y / height})
			}
		}
		frame.Delay = max(frame.Delay, int(millis(r.DurationMs, time.Second)/(10*time.Millisecond)))
	}
	_ = f.captureFrame(ctx, p, frame) // the action has succeeded all the same, and status counts the frames
}

func (f *gifRecording) status(action string) result {
	if f == nil {
		return succeeded("action", action, "isRecording", false, "frameCount", 0)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return succeeded("action", action, "tabId", f.tabID, "mode", map[bool]string{true: "auto_capture", false: "fixed_fps"}[f.isAutomatic()],
		"isRecording", f.ended.IsZero(), "frameCount", len(f.frames), "durationMs", cmp.Or(f.ended, time.Now()).Sub(f.began).Milliseconds())
}

func (j *job) gifRecorder(ctx context.Context, p gifParams) (result, error) {
	f := j.state.gifRecording
	switch {
	case p.Action == "status":
		return f.status(p.Action), nil
	case p.Action == "clear":
		f.halt()
		j.state.gifRecording = nil
		return j.state.gifRecording.status(p.Action), nil
	case p.Action == "start" || p.Action == "auto_start":
		return j.startGIF(ctx, p)
	case f == nil || f.encoded != nil && p.Action != "export":
		return result{}, errcode.Errorf(errcode.NotFound, "nothing is being recorded; begin with the action start or auto_start")
	case p.Action == "capture":
		err := f.captureFrame(ctx, f.page, animation.Frame{Delay: f.FrameDelayCs, Label: textfmt.Shorten(p.Annotation, 100)})
		return f.status(p.Action), err
	}
	return j.saveGIF(ctx, f, p)
}

// saveGIF stops a recording and saves it. For export, it may also drop the file on an element.
func (j *job) saveGIF(ctx context.Context, f *gifRecording, p gifParams) (result, error) {
	var err error
	f.halt()
	if f.encoded == nil {
		width, height, colours := cmp.Or(f.Width, 800), cmp.Or(f.Height, 600), cmp.Or(f.MaxColors, 256)
		f.encoded, err = animation.Encode(ctx, slices.Clone(f.frames), width, height, colours)
		if err != nil {
			return result{}, err
		}
	}
	saved, err := j.save(cmp.Or(p.Filename, f.Filename, "recording"), "gif", f.encoded)
	done := f.status(p.Action).with("byteLength", len(f.encoded)).with(saved...)
	if err != nil || p.Action != "export" || *cmp.Or(p.Download, new(p.Ref == "" && p.Selector == "" && p.Coordinates == nil)) {
		return done, err
	}
	said, err := j.dropFile(ctx, p, saved[len(saved)-1].(string))
	return done.with("message", said), err
}

func (j *job) startGIF(ctx context.Context, p gifParams) (result, error) {
	if old := j.state.gifRecording; old != nil && old.encoded == nil {
		return result{}, errcode.Errorf(errcode.Busy, "there is a recording already; stop or clear it first")
	}
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	f := &gifRecording{gifParams: p, tabID: j.tab.ID, page: j.page, began: time.Now()}
	f.FPS, f.FrameDelayCs = cmp.Or(p.FPS, 5), cmp.Or(p.FrameDelayCs, 20)
	f.MaxFrames = cmp.Or(p.MaxFrames, map[bool]int{true: 100, false: 50}[f.isAutomatic()])
	if err := f.captureFrame(ctx, j.page, animation.Frame{Delay: f.FrameDelayCs}); err != nil {
		return result{}, err
	}
	j.state.gifRecording = f
	if !f.isAutomatic() {
		f.recordAtFixedRate()
	}
	return f.status(p.Action), nil
}

func (j *job) dropFile(ctx context.Context, p gifParams, path string) (string, error) {
	e := element{Ref: p.Ref, selection: selection{Selector: p.Selector}}
	if err := j.enterFor(ctx, p.tabSelector, p.Ref); err != nil {
		return "", err
	}
	var facts locator.Facts
	var err error
	if at := j.point(e, p.Coordinates); at != nil {
		facts, err = j.page.Finder.InspectAt(ctx, *at)
	} else {
		_, facts, err = j.inspect(ctx, e, "")
	}
	if err != nil {
		return "", err
	}
	return j.step(ctx, "upload", "index", facts.Ref, "files", []string{path})
}
