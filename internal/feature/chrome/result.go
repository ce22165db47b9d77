package chrome

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/reply"
)

// A result is one JSON object, and perhaps a picture.
type result struct {
	command.Object
	images []command.Image
}

func (r result) Images() []command.Image { return r.images }

func (r result) with(pairs ...any) result {
	r.Object = slices.Concat(r.Object, command.Members(pairs...))
	return r
}

// plain and succeeded take names and values, in turn.
func plain(pairs ...any) result     { return result{}.with(pairs...) }
func succeeded(pairs ...any) result { return plain("success", true).with(pairs...) }

// finish adds the kind of browser and the call's notes to the result or the error, so that the reply is one JSON object.
func (j *job) finish(ctx context.Context, done result, err error) (result, error) {
	if err == nil && j.lastAction != nil {
		j.state.gifRecording.afterAction(ctx, j.page, *j.lastAction)
	}
	for _, undo := range slices.Backward(j.undo) {
		undo()
	}
	kind := "launched"
	if j.extension != nil {
		kind = "extension"
	} else if j.turn.Settings().CDP != "" {
		kind = "attached"
	}
	var notes []string
	for _, note := range j.call.TakeNotes() {
		// The session's note about its lost current tab is dropped, since these tools have no current tab.
		if lost := j.turn.LostTab; lost == nil || note != lost.Error() {
			notes = append(notes, j.reword(note))
		}
	}
	if err != nil {
		// The advice is worded here, and not by the pipeline, so that it names this toolset's tools.
		failure := errcode.From(withFields(reply.WithAdvice(err), "browser", kind))
		failure.Message = strings.Join(append(notes, j.reword(failure.Message)), "\n")
		return result{}, failure
	}
	if notes != nil {
		done = done.with("notes", notes)
	}
	return done.with("browser", kind), nil
}

// withFields adds names and values, in turn, to a failure.
func withFields(err error, pairs ...any) error {
	failure := errcode.From(err)
	fields := map[string]any{}
	maps.Copy(fields, failure.Fields)
	for _, member := range command.Members(pairs...) {
		fields[member.Name] = member.Value
	}
	failure.Fields = fields
	return failure
}

// reword puts this toolset's names for tools, elements and tabs in place of deckhand's own.
func (j *job) reword(text string) string {
	front := j.call.Client.Front
	var pairs []string
	for ours, theirs := range map[string]string{
		"snapshot": "chrome_read_page", "goto": "chrome_navigate", "dialog": "chrome_handle_dialog", "tabs": "get_windows_and_tabs",
		"switch-tab": "chrome_switch_tab",
		"close-tab":  "chrome_close_tabs", "upload": "chrome_upload_file", "fill": "chrome_fill_or_select",
		"eval": "chrome_javascript", "wait": "chrome_computer",
		"trace start": "performance_start_trace", "trace stop": "performance_stop_trace",
	} {
		pairs = append(pairs, j.Registry.Word(command.Mention(ours), front), j.Registry.Word(command.Mention(theirs), front))
	}
	text = maskUnquoted(strings.NewReplacer(pairs...).Replace(j.Registry.Word(text, front)))
	// A page's own text is quoted, so it neither begins nor ends a line.
	text = regexp.MustCompile(`(?m) \[(\d+)\]$`).ReplaceAllString(text, " [ref=ref_$1]")
	return regexp.MustCompile(`(?m)^tab \d+( opened, and is the current one)?`).ReplaceAllStringFunc(text, func(words string) string {
		digits, opened := strings.CutSuffix(words[len("tab "):], " opened, and is the current one")
		number, _ := strconv.Atoi(digits)
		words = "a tab"
		if j.extension == nil || j.turn.Numbered(number) != nil {
			words = fmt.Sprintf("tab %d", j.idOf(number))
		}
		if opened {
			words += " opened"
		}
		return words
	})
}
