package page

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/page/injected"
)

// What a line is.
const (
	inSurround = injected.LineSurround
	isField    = injected.LineField
	isBlocked  = injected.LineBlocked
	isFrame    = injected.LineFrame
	isLive     = injected.LineLive
	isModal    = injected.LineModal
	isOnWhite  = injected.LineOnWhite
)

const (
	deepestRoots = 8
	// frameLoadLimit is how long a look waits for a frame in the viewport, from when it began to load.
	frameLoadLimit    = 5 * time.Second
	farFrameLoadLimit = 3 * time.Second
	// frameAnswerLimit keeps one hung advertisement from hiding the page around it.
	frameAnswerLimit = 3 * time.Second
)

// A line is a text or a control. Its id is 0 unless it can be acted on.
type line struct {
	element
	flags    int
	distance int // pixels above (negative) or below the viewport
	depth    int
	text     string
	repeats  bool // the page before began with it too
}

// A view is what a person could see of a page, in the order of its document.
type view struct {
	doc        *document
	title, url string
	status     int
	parsed     bool
	lines      []line
}

func (v *view) header() string {
	header := textfmt.Shorten(v.url, 300)
	if rest, closes := strings.CutSuffix(header, "]"); closes {
		header = rest + "%5D" // or an address could end a line with what looks like a number
	}
	if v.title != "" {
		header = textfmt.Quote(textfmt.Shorten(v.title, 120)) + " " + header
	}
	if v.status >= 400 {
		header += fmt.Sprintf(" (HTTP %d)", v.status)
	}
	if !v.parsed {
		header += " (still loading)"
	}
	return header
}

// look reads the page, or only what is in scope if that has an id.
func (p *Page) look(ctx context.Context, scope element) (*view, error) {
	if scope.doc == nil {
		scope.doc = p.mainDocument()
	}
	title, lines, err := p.linesOf(ctx, scope)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	d := scope.doc
	return &view{doc: d, title: title, url: d.frame.url, status: d.status, parsed: !d.parsed.IsZero(), lines: lines}, nil
}

func (p *Page) linesOf(ctx context.Context, scope element) (title string, lines []line, err error) {
	text, err := scope.walk(ctx, p.markersIn(scope.doc))
	if err != nil {
		return "", nil, err
	}
	head, body, _ := strings.Cut(text, "\n")
	_, title, _ = strings.Cut(head, " ")
	return title, p.spliceFrames(ctx, parseLines(scope.doc, body)), context.Cause(ctx)
}

// walk goes again for as long as it finds closed roots.
func (e element) walk(ctx context.Context, markers any) (text string, err error) {
	if err := e.doc.learnListeners(ctx); err != nil {
		return "", err
	}
	for range deepestRoots {
		if err := e.call(ctx, &text, "snapshot", markers); err != nil || strings.HasPrefix(text, "0 ") {
			return text, err
		}
		if found, err := e.doc.learnClosedRoots(ctx); err != nil || !found {
			return text, err
		}
	}
	return text, nil
}

func parseLines(d *document, text string) []line {
	lines := make([]line, 0, strings.Count(text, "\n"))
	for row := range strings.Lines(text) {
		l := line{element: element{doc: d}}
		for _, field := range []*int{&l.flags, &l.id, &l.distance, &l.depth} {
			var digits string
			digits, row, _ = strings.Cut(row, " ")
			*field, _ = strconv.Atoi(digits)
		}
		l.text = strings.TrimSuffix(row, "\n")
		lines = append(lines, l)
	}
	return lines
}

// spliceFrames puts the lines of each frame after the frame's own.
func (p *Page) spliceFrames(ctx context.Context, lines []line) []line {
	contents := map[int]*[]line{}
	var looks sync.WaitGroup
	var frames map[element]*frame
	for i := range lines {
		if l := &lines[i]; l.flags&isFrame != 0 {
			if frames == nil {
				frames = p.framesIn(ctx, l.doc)
			}
			f, inner := frames[l.element], new([]line)
			if l.id, contents[i] = 0, inner; f != nil {
				looks.Go(func() { *inner = p.frameLines(ctx, f, l) })
			}
		}
	}
	if looks.Wait(); len(contents) == 0 {
		return lines
	}
	var all []line
	for i, l := range lines {
		if contents[i] == nil {
			all = append(all, l)
		} else if len(*contents[i]) > 0 || strings.HasSuffix(l.text, ")") {
			all = append(append(all, l), *contents[i]...)
		}
	}
	return all
}

// frameLines reads a frame. If it cannot, it says why on the frame's own line.
func (p *Page) frameLines(ctx context.Context, f *frame, own *line) []line {
	var lines []line
	err := errGone
	for attempt := 0; attempt < 2 && errors.Is(err, errGone); attempt++ {
		limit := frameLoadLimit
		if own.distance != 0 {
			limit = farFrameLoadLimit
		}
		_ = p.until(ctx, func() time.Time { return f.loadingUntil(limit, 0) }) // the caller checks ctx
		p.mu.Lock()
		d, loading := f.doc, f.going != nil && f.going.started
		p.mu.Unlock()
		switch {
		case loading:
			own.text += " (still loading)"
			return nil
		case d.unreachable:
			own.text += " (did not load)"
			return nil
		}
		limited, cancel := context.WithTimeout(ctx, frameAnswerLimit)
		if err = d.call(limited, nil, "setOnWhite", own.flags&isOnWhite != 0); err == nil {
			_, lines, err = p.linesOf(limited, element{doc: d})
		}
		cancel()
	}
	if err != nil {
		own.text += " (does not answer)"
	}
	for i := range lines {
		l := &lines[i]
		l.depth += own.depth + 1
		l.flags = l.flags&^(inSurround|isModal) | own.flags&(inSurround|isBlocked)
		if own.distance != 0 {
			l.distance = own.distance
		}
	}
	return lines
}
