package xiaohongshu

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/locator"
)

// errLeftForm means that the creator site sent the page elsewhere, as it does when it lacks its own cookies.
var errLeftForm = errors.New("the page left the publish form")

// A form is the creator site's publish page, being filled in with a draft.
type form struct {
	*tab
	*draft
	// uploadsBegan is the watcher's mark before the first file.
	uploadsBegan int
}

func (f *form) report(message string) { f.op.Report(command.Progress{Message: message}) }

// prepare fills the form and reads it back. If the creator site turns us away, its login page is visited once,
// which gets its cookies from the main site's session.
func (f *form) prepare(ctx context.Context) error {
	err := f.fillIn(ctx)
	if !errors.Is(err, errLeftForm) {
		return err
	}
	f.report("signing in to the creator site")
	f.guard = func(*view) error { return nil }
	err = f.open(ctx, f.creator(pathCreatorLogin))
	if err == nil {
		hasLeftLogin := func(v *view) (bool, error) { return v.Loaded && !v.isAt(pathLogin), nil }
		_, err = f.await(ctx, "sign in to the creator site", f.timeout, nil, hasLeftLogin)
	}
	if isMissing(err) {
		err = errLeftForm
	} else if err == nil {
		err = f.fillIn(ctx)
	}
	if errors.Is(err, errLeftForm) {
		return errcode.Errorf(errcode.AuthRequired, "not signed in to the creator site; the person can scan the code from %s, "+
			"or if the main site is signed in already, sign in in the window that %s opens with --creator",
			mention("login"), mention("window"))
	}
	return err
}

func (f *form) fillIn(ctx context.Context) error {
	f.guard = func(v *view) error {
		if !v.onCreatorSite() || !v.isAt(pathPublish) {
			return errLeftForm
		}
		return nil
	}
	for _, step := range []struct {
		progress string
		wanted   bool
		run      func(context.Context) error
	}{
		{"opening the form", true, f.openForm},
		{"uploading", true, f.upload},
		{"writing the text", true, f.writeText},
		{"setting the schedule", !f.schedule.IsZero(), f.setSchedule},
		{"setting the visibility", true, f.setVisibility},
		{"declaring AI-made content", f.ai, f.declareAI},
		{"declaring it original", f.original, f.declareOriginal},
		{"reading the form back", true, f.verify},
	} {
		if !step.wanted {
			continue
		}
		f.report(step.progress)
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// withOverlaysClosed runs a step that is safe to repeat. If something lies over its target, that is closed first.
func (f *form) withOverlaysClosed(ctx context.Context, step string, run func() error) error {
	closeGuide := func() error {
		v, err := f.check(ctx, step, selGuideClose)
		if err != nil || !v.shows(selGuideClose) {
			return err
		}
		return f.click(ctx, "close the feature guide", first(selGuideClose))
	}
	err := closeGuide()
	if err == nil {
		err = run()
	}
	if errcode.Of(err) != errcode.NotActionable {
		return err
	}
	pressEscape := func(ctx context.Context, a *action.Action) error {
		return a.Press(ctx, locator.Target{}, "Escape", action.PressOptions{})
	}
	if err := f.act(ctx, step, pressEscape); err != nil {
		return err
	}
	if err := closeGuide(); err != nil {
		return err
	}
	return run()
}

func (f *form) tap(ctx context.Context, step, selector string) error {
	return f.withOverlaysClosed(ctx, step, func() error { return f.click(ctx, step, first(selector)) })
}

func (f *form) enter(ctx context.Context, step, selector, value string) error {
	return f.withOverlaysClosed(ctx, step, func() error { return f.fill(ctx, step, selector, value) })
}

// leaveField clicks the title, which closes a list of topics and makes a picker take its text.
func (f *form) leaveField(ctx context.Context) error { return f.tap(ctx, "leave the field", selTitle) }

func (f *form) writeText(ctx context.Context) error {
	if err := f.enter(ctx, "write the title", selTitle, f.title); err != nil {
		return err
	}
	if err := f.enter(ctx, "write the body", selBody, f.content); err != nil {
		return err
	}
	for i, tag := range f.tags {
		lead := "#" // the site puts a space after each topic
		if i == 0 && f.content != "" {
			lead = " #"
		}
		if err := f.addTopic(ctx, lead, tag); err != nil {
			return err
		}
	}
	return f.leaveField(ctx)
}

// topicRows is the selector of the names in the list of topics. In the older markup, a name has no element of its own.
func topicRows(v *view) string {
	if len(v.Found[selTopicName]) > 0 {
		return selTopicName
	}
	return selTopicOption
}

// suggested is the name in such an element. A whole row goes on with a count of views.
func suggested(row element) string {
	words := append(strings.Fields(strings.TrimLeft(row.Text, "# ")), "")
	return topicName(words[0])
}

// addTopic picks the suggestion of exactly that name: text that is not picked is no topic, and the first may be another.
func (f *form) addTopic(ctx context.Context, lead, tag string) error {
	step := "add the topic " + tag
	typeTag := func(ctx context.Context, a *action.Action) error { return a.AppendRaw(ctx, first(selBody), lead, tag) }
	if err := f.act(ctx, step, typeTag); err != nil {
		return err
	}
	var chosen *element
	v, err := f.await(ctx, step, f.timeout, []string{selTopicOption, selTopicName}, func(v *view) (bool, error) {
		chosen = v.choose(topicRows(v), func(row element) bool { return suggested(row) == tag })
		if chosen == nil {
			chosen = v.choose(topicRows(v), func(row element) bool { return strings.EqualFold(suggested(row), tag) })
		}
		return chosen != nil, nil
	})
	if isMissing(err) {
		offered := "none"
		if rows := v.visible(topicRows(v)); len(rows) > 0 {
			var names []string
			for _, row := range rows {
				names = append(names, suggested(row))
			}
			offered = quote(strings.Join(names, ", "))
		}
		return errcode.Errorf(errcode.PlatformError, "the site suggests no topic named %s (it offers %s); change that tag, or leave it out",
			quote(tag), offered)
	}
	if err != nil {
		return err
	}
	return f.click(ctx, step, nth(topicRows(v), chosen))
}

func (f *form) setSchedule(ctx context.Context) error {
	const step = "set the schedule"
	if err := f.tap(ctx, step, selScheduleOn); err != nil {
		return err
	}
	if err := f.enter(ctx, step, selScheduleTime, f.schedule.Format(formTime)); err != nil {
		return err
	}
	return f.leaveField(ctx)
}

func (f *form) setVisibility(ctx context.Context) error {
	const step = "set the visibility"
	v, err := f.awaitVisible(ctx, step, selVisibility)
	if err != nil || strings.Contains(v.text(selVisibility), f.visibility) {
		return err
	}
	if err := f.tap(ctx, step, selVisibility); err != nil {
		return err
	}
	return f.clickText(ctx, step, selOption, f.visibility)
}

func (f *form) declareAI(ctx context.Context) error {
	const step = "declare AI-made content"
	if err := f.tap(ctx, step, selDeclaration); err != nil {
		return err
	}
	return f.click(ctx, step, first(selAIOption))
}

func (v *view) isOriginal() bool {
	return slices.ContainsFunc(v.Found[selOriginalState], func(el element) bool { return el.Checked })
}

func (f *form) declareOriginal(ctx context.Context) error {
	const step = "declare the note original"
	if err := f.tap(ctx, step, selOriginal); err != nil {
		return err
	}
	for _, selector := range []string{selOriginalAgree, selOriginalOK} {
		if err := f.click(ctx, step, first(selector)); err != nil {
			return err
		}
	}
	isDeclared := func(v *view) (bool, error) { return v.isOriginal() && !v.shows(selOriginalOK), nil }
	if _, err := f.await(ctx, step, f.timeout, []string{selOriginalState, selOriginalOK}, isDeclared); err != nil {
		return err
	}
	return f.leaveField(ctx) // which waits for the dialog's mask to fade
}

// verify reads everything back. The page may take a moment to show the last change.
func (f *form) verify(ctx context.Context) error {
	var differences []string
	selectors := []string{
		selTitle, selTooLong, selScheduleTime, selPublishHost, selVisibility,
		selOriginalState, selAIDeclared, selImagePreview, selVideoPreview,
	}
	_, err := f.await(ctx, "read the form back", f.timeout, selectors, func(v *view) (bool, error) {
		if err := f.uploadFailure(v); err != nil {
			return false, err
		}
		body, err := f.readEditor(ctx, selBody)
		differences = f.differences(v, body)
		return differences == nil, err
	})
	if isMissing(err) {
		return errcode.Errorf(errcode.PlatformError, "the form does not hold what was asked for: %s", strings.Join(differences, "; "))
	}
	if late := f.checkSchedule(); err == nil && late != nil {
		return errcode.Invalid("now that the form is filled, %v", late)
	}
	return err
}

func (f *form) differences(v *view, body written) (differences []string) {
	unless := func(same bool, format string, args ...any) {
		if !same {
			differences = append(differences, fmt.Sprintf(format, args...))
		}
	}
	value := func(selector string) string { return append(v.visible(selector), element{})[0].Value }
	schedule := ""
	if !f.schedule.IsZero() {
		schedule = f.schedule.Format(formTime)
	}
	unless(value(selTitle) == f.title, "the title is %s", quote(value(selTitle)))
	unless(sameText(body.Text, f.content), "the body is %s", quote(body.Text))
	unless(slices.EqualFunc(body.Topics, f.tags, strings.EqualFold), "the topics are %s", quote(strings.Join(body.Topics, ", ")))
	unless(!v.shows(selTooLong), "the site finds the text too long, at %s", quote(v.text(selTooLong)))
	unless(value(selScheduleTime) == schedule, "the schedule is %s", quote(value(selScheduleTime)))
	for _, button := range v.visible(selPublishHost) {
		label := button.Attributes["submit-text"]
		unless(label == "" || (label == textScheduled) == (schedule != ""), "the button says %s", quote(label))
	}
	unless(strings.Contains(v.text(selVisibility), f.visibility), "the visibility is %s", quote(v.text(selVisibility)))
	unless(v.isOriginal() == f.original, "the declaration of originality is %t", v.isOriginal())
	unless(!f.ai || v.shows(selAIDeclared), "AI-made content is not declared")
	unless(f.isVideo || len(v.Found[selImagePreview]) == len(f.files), "it has %s", textfmt.Count(len(v.Found[selImagePreview]), "image"))
	return differences
}
