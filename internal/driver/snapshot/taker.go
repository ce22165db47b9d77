package snapshot

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/driver/page"
)

const (
	maxClosedRootDepth = 8
	// How long a snapshot waits for a frame, from when it began to load: one in the viewport, and any other.
	frameLoadTimeout    = 5 * time.Second
	farFrameLoadTimeout = 3 * time.Second
)

// A Label is a person's name for the elements that a selector matches. Their lines show it.
type Label struct {
	Name     string `json:"name"`
	Selector string `json:"selector"`
	List     bool   `json:"list"`
	// Frame is the path of the frame that holds them, or "".
	Frame string `json:"-"`
}

// A Taker takes the snapshots of one page.
type Taker struct {
	page   *page.Page
	labels func(url string) []Label

	mu sync.Mutex
	// listeners is what each document's script has been told: the kinds of event listener, by backend node id.
	listeners map[*page.Document]map[int]int
}

// NewTaker takes a function that lists the labels of the page at an address. It may be nil, and must not wait for a browser.
func NewTaker(p *page.Page, labels func(url string) []Label) *Taker {
	t := &Taker{page: p, labels: labels, listeners: map[*page.Document]map[int]int{}}
	p.Observe(page.Hooks{Retire: t.forgetListeners})
	return t
}

// Labels lists those of the current page. Of two with one name, the first counts.
func (t *Taker) Labels() []Label {
	if t.labels == nil {
		return nil
	}
	return t.labels(t.page.URL())
}

// TakePage reads the whole page.
func (t *Taker) TakePage(ctx context.Context) (*Snapshot, error) {
	return t.Take(ctx, t.page.MainDocument().Root())
}

// Take reads what is in scope, frames included.
func (t *Taker) Take(ctx context.Context, scope page.Element) (*Snapshot, error) {
	title, lines, err := t.linesOf(ctx, scope)
	if err != nil {
		return nil, err
	}
	state := scope.Doc.State()
	return &Snapshot{
		Doc: scope.Doc, Title: title, URL: scope.Doc.Frame.URL(), Status: state.Status, Loading: state.Parsed.IsZero(), Lines: lines,
	}, nil
}

func (t *Taker) linesOf(ctx context.Context, scope page.Element) (title string, lines []Line, err error) {
	if err := t.FindListeners(ctx, scope.Doc); err != nil {
		return "", nil, err
	}
	text, err := t.serialize(ctx, scope)
	if err != nil {
		return "", nil, err
	}
	head, body, _ := strings.Cut(text, "\n")
	_, title, _ = strings.Cut(head, " ")
	if scope.Doc.IsPDF {
		return title, t.pdfLines(ctx, scope.Doc), context.Cause(ctx)
	}
	return title, t.spliceFrames(ctx, parseLines(scope.Doc, body)), context.Cause(ctx)
}

// serialize runs the script again for as long as closed shadow roots or terminals turn up.
// Its text begins with the count of the elements that may be such.
func (t *Taker) serialize(ctx context.Context, scope page.Element) (text string, err error) {
	var labels any // null for the script, if the document has none
	own := slices.DeleteFunc(t.Labels(), func(label Label) bool { return label.Frame != scope.Doc.Frame.Path() })
	if len(own) > 0 {
		labels = own
	}
	for range maxClosedRootDepth {
		if err := scope.Call(ctx, &text, "snapshot", labels); err != nil || strings.HasPrefix(text, "0 ") {
			return text, err
		}
		linked := linkTerminals(ctx, scope.Doc)
		if found, err := findClosedRoots(ctx, scope.Doc); err != nil || !found && !linked {
			return text, err
		}
	}
	return text, nil
}

// spliceFrames puts the lines of each frame after the line of its owner element.
func (t *Taker) spliceFrames(ctx context.Context, lines []Line) []Line {
	if !slices.ContainsFunc(lines, func(line Line) bool { return line.Has(frameOwner) }) {
		return lines
	}
	frames := lines[0].Doc.ChildFrames(ctx)
	contents, problems := make([][]Line, len(lines)), make([]string, len(lines))
	var reading sync.WaitGroup
	for i, line := range lines {
		if frame := frames[line.Element]; frame != nil && line.Has(frameOwner) {
			reading.Go(func() { contents[i], problems[i] = t.frameLines(ctx, frame, line) })
		}
	}
	reading.Wait()
	var all []Line
	for i, line := range lines {
		if !line.Has(frameOwner) {
			all = append(all, line)
			continue
		}
		line.ID = 0
		if problems[i] != "" {
			line.Text += " (" + problems[i] + ")"
		}
		if len(contents[i]) > 0 || strings.HasSuffix(line.Text, ")") {
			all = append(append(all, line), contents[i]...)
		}
	}
	return all
}

// frameLines reads a frame. If it cannot, problem is the state for the owner's line.
func (t *Taker) frameLines(ctx context.Context, frame *page.Frame, owner Line) (lines []Line, problem string) {
	timeout := frameLoadTimeout
	if !owner.InViewport() {
		timeout = farFrameLoadTimeout
	}
	err := page.ErrGone
	for attempt := 0; attempt < 2 && errors.Is(err, page.ErrGone); attempt++ {
		_ = t.page.WaitUntil(ctx, func() time.Time { return frame.LoadDeadline(timeout, 0) }) // the caller checks ctx
		doc := frame.Document()
		if frame.Navigation().Started {
			return nil, "still loading"
		}
		if doc.IsErrorPage {
			return nil, "did not load"
		}
		lines, err = t.documentLines(ctx, doc, owner)
	}
	if err != nil {
		problem = "does not answer"
	}
	for i := range lines {
		line := &lines[i]
		line.Depth += owner.Depth + 1
		line.Flags = line.Flags&^(Surround|Modal) | owner.Flags&(Surround|Blocked)
		if !owner.InViewport() {
			line.Distance = owner.Distance
		}
	}
	return lines, problem
}

func (t *Taker) documentLines(ctx context.Context, doc *page.Document, owner Line) ([]Line, error) {
	ctx, cancel := context.WithTimeout(ctx, page.FrameTimeout)
	defer cancel()
	if err := doc.Call(ctx, nil, "setOnWhite", owner.Has(onWhite)); err != nil {
		return nil, err
	}
	_, lines, err := t.linesOf(ctx, doc.Root())
	return lines, err
}
