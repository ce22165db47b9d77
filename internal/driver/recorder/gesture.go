package recorder

import (
	"slices"

	"github.com/deckhand/deckhand/internal/driver/locator"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// A Kind is what a gesture does. The recorder's script reports further ones, such as press and upload.
type Kind string

// The kinds that move between pages and tabs.
const (
	Navigate  Kind = "navigate"
	OpenTab   Kind = "open tab"
	SwitchTab Kind = "switch tab"
)

const (
	answerDialog Kind = "dialog"
	click        Kind = "click"
	doubleClick  Kind = "dblclick"
	drag         Kind = "drag"
	fill         Kind = "fill"
	scroll       Kind = "scroll"
	selectOption Kind = "select"
	// retract says that the last press was no click after all.
	retract Kind = "retract"
)

// A Gesture is something that a person did.
type Gesture struct {
	Kind Kind
	Args map[string]any
	// Goal is where a drag ended.
	Target, Goal *locator.Described
	// Tab counts the tabs in the order in which the recording met them. From and To are its addresses.
	Tab      int
	From, To string

	elementID int
}

// continues reports whether two gestures are of one kind, on one element.
func (g Gesture) continues(last Gesture) bool {
	return last.Tab == g.Tab && last.Kind == g.Kind && last.elementID == g.elementID &&
		(g.Target == nil || last.Target.Frame == g.Target.Frame && last.Target.CSS == g.Target.CSS)
}

func (g Gesture) distance() float64 {
	distance, _ := g.Args["distance"].(float64)
	return distance
}

// A gestureLog merges gestures where a person would call them one.
type gestureLog struct {
	gestures []Gesture
	tabs     []*page.Page
}

// followInto moves the last gesture into the popup that it opened, as a replay will.
func (l *gestureLog) followInto(popup *page.Page) {
	l.tabs = append(l.tabs, popup)
	if len(l.gestures) > 0 {
		last := &l.gestures[len(l.gestures)-1]
		last.Tab, last.To = len(l.tabs)-1, last.From
	}
}

func (l *gestureLog) add(p *page.Page, g Gesture) {
	g.Tab = slices.Index(l.tabs, p)
	if g.Tab < 0 {
		g.Tab, l.tabs = len(l.tabs), append(l.tabs, p)
		if g.Kind == Navigate {
			g.Kind = OpenTab
		} else {
			l.gestures = append(l.gestures, Gesture{Kind: OpenTab, Args: map[string]any{"url": g.From}, Tab: g.Tab})
		}
	}
	if len(l.gestures) == 0 {
		if g.Kind != drag && g.Kind != retract && g.Kind != doubleClick { // their press came before the start
			l.gestures = append(l.gestures, g)
		}
		return
	}
	last := &l.gestures[len(l.gestures)-1]
	if last.To == "" {
		last.To = last.From
		if last.Tab == g.Tab && g.Kind != answerDialog {
			last.To = g.From
		}
	}
	switch continues := g.continues(*last); {
	case continues && (g.Kind == fill || g.Kind == selectOption):
		*last = g
	case continues && g.Kind == scroll && last.Args["direction"] == g.Args["direction"]:
		last.Args = map[string]any{"direction": g.Args["direction"], "distance": last.distance() + g.distance()}
	case g.Kind == drag, g.Kind == retract:
		l.amendPress(g)
	case g.Kind == doubleClick:
		if n := len(l.gestures); n > 1 && last.Kind == click && l.gestures[n-2].Kind == click {
			l.gestures = l.gestures[:n-1]
			l.gestures[n-2].Kind, l.gestures[n-2].To = doubleClick, ""
		}
	case last.Tab != g.Tab && g.Kind != OpenTab:
		l.gestures = append(l.gestures, Gesture{Kind: SwitchTab, Args: map[string]any{"index": g.Tab}, Tab: g.Tab}, g)
	default:
		l.gestures = append(l.gestures, g)
	}
}

// amendPress takes the last click for what it turned out to be: the start of a drag, or nothing.
func (l *gestureLog) amendPress(g Gesture) {
	at := len(l.gestures) - 1
	for at > 0 && l.gestures[at].Kind == scroll {
		at--
	}
	switch press := &l.gestures[at]; {
	case press.Kind != click:
	case g.Goal != nil:
		press.Kind, press.Args, press.Goal = g.Kind, nil, g.Goal
	default:
		l.gestures = slices.Delete(l.gestures, at, at+1)
	}
}
