package foreign

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

// Noise is the types of event that [Filter] takes out unless told otherwise.
const Noise = "blur,focus,navigation,dom_change,tab_open,click_inferred,pointerup,pointerdown,mouseup,mousedown,element_at_position," +
	"element_at_click,panel_appeared,panel_items,panel_items_count,panel_item_added,panel_debug,panel_debug_detail"

func eventsKey(recording object) string {
	if recording["events"] == nil {
		return "actions"
	}
	return "events"
}

func selectorOf(event object) string {
	return cmp.Or(event.text("selector"), event.child("data").text("selector"), event.child("element").text("selector"))
}

func (i *Import) fromXbrowser(recording object) {
	i.Flow.Description = recording.text("name")
	if start := recording.text("startUrl"); start != "" {
		i.add(newStep("goto", nil, "url", flow.Escape(start)))
	}
	events := recording.list(eventsKey(recording))
	isTyping := func(at int) bool {
		return at < len(events) && slices.Contains([]string{"type", "input"}, objectOf(events[at]).text("type"))
	}
	for n, entry := range events {
		event := objectOf(entry)
		data, kind, target := event.child("data"), event.text("type"), map[string]any(nil)
		if data == nil {
			data = event
		}
		if selector := selectorOf(event); selector != "" {
			target = map[string]any{"selector": flow.Escape(selector)}
		}
		switch key := cmp.Or(data.text("key"), event.text("key")); {
		case target == nil && slices.Contains(strings.Fields("click submit dblclick hover hover_enter type input change"), kind):
			i.lose("event %d, %s, has no selector", n+1, kind)
		case kind == "click", kind == "submit":
			i.add(newStep("click", target))
		case kind == "dblclick", kind == "hover", kind == "hover_enter":
			i.add(newStep(strings.TrimSuffix(kind, "_enter"), target))
		case isTyping(n), kind == "change":
			i.add(i.fill(target, cmp.Or(data.text("value"), event.text("value"))))
		case kind == "keypress", kind == "keydown":
			// Each character is there twice: as a key, and in the field's whole value after it.
			typed := isTyping(n+1) && (utf8.RuneCountInString(key) == 1 || key == "Backspace" || key == "Delete")
			if !typed && !slices.Contains([]string{"Shift", "Control", "Alt", "Meta", "Process"}, key) {
				i.add(newStep("press", target, "key", key))
			}
		case kind == "scroll":
			i.add(scrollTo("", data.number("scrollX", "x"), data.number("scrollY", "y")))
		case kind == "navigate":
			i.add(newStep("goto", nil, "url", flow.Escape(data.text("url"))))
		case kind == "page_load", kind == "hover_leave", slices.Contains(strings.Split(Noise, ","), kind):
			i.note("%s events only observe, and need no step", kind)
		default:
			i.lose("event %d has the type %.40q, which is not known", n+1, kind)
		}
	}
	if checkpoints := recording.list("checkpoints"); len(checkpoints) > 0 {
		i.lose("its %d checkpoints", len(checkpoints))
	}
}

func readRecording(text string) (object, error) {
	document, err := decode(text)
	recording := objectOf(document)
	if _, isList := recording[eventsKey(recording)].([]any); err == nil && !isList {
		err = errors.New("it is no xbrowser recording: it has no list of events")
	}
	return recording, err
}

// A Summary is what `extract` says of an xbrowser recording.
type Summary struct {
	StartURL       string           `json:"startUrl"`
	TotalEvents    int              `json:"totalEvents"`
	KeyEventsCount int              `json:"keyEventsCount"`
	EventTypes     map[string]int   `json:"eventTypes"`
	Operations     []command.Object `json:"operations"`
}

// Extract lists what a person did in an xbrowser recording.
func Extract(text string) (Summary, error) {
	recording, err := readRecording(text)
	events := recording.list(eventsKey(recording))
	summary := Summary{StartURL: recording.text("startUrl"), TotalEvents: len(events), EventTypes: map[string]int{},
		Operations: []command.Object{}}
	for _, entry := range events {
		event := objectOf(entry)
		kind := event.text("type")
		summary.EventTypes[kind]++
		if slices.Contains(strings.Fields("click input type keydown keypress hover hover_enter hover_leave"), kind) {
			summary.KeyEventsCount++
			summary.Operations = append(summary.Operations, command.Members(
				"step", summary.KeyEventsCount, "type", kind, "selector", selectorOf(event), "tagName", event["tagName"], "data",
				event["data"], "url", event.child("pageState")["url"],
			))
		}
	}
	return summary, err
}

// Filter returns an xbrowser recording without the events of some types, and how many it had before and after.
func Filter(text string, types []string) (filtered map[string]any, before, after int, err error) {
	recording, err := readRecording(text)
	if err != nil {
		return nil, 0, 0, err
	}
	events := recording.list(eventsKey(recording))
	kept := slices.DeleteFunc(slices.Clone(events), func(event any) bool { return slices.Contains(types, objectOf(event).text("type")) })
	recording[eventsKey(recording)] = kept
	return recording, len(events), len(kept), nil
}
