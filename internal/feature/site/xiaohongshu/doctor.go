package xiaohongshu

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/feature/site"
)

// A Checkup says which of the selectors and state paths still match. It holds no id, token or text of the account's.
type Checkup struct {
	Version string      `json:"deckhand"`
	Date    string      `json:"date"`
	Domain  string      `json:"domain"`
	Pages   []PageCheck `json:"pages"`
	// Unchecked are the parts that only a write would show.
	Unchecked []string `json:"unchecked"`
}

// A PageCheck is one page's part of a [Checkup].
type PageCheck struct {
	Page    string   `json:"page"`
	Matched int      `json:"matched"`
	Missing []string `json:"missing,omitempty"`
	// Skipped says why the page, or a part of it, could not be checked.
	Skipped string `json:"skipped,omitempty"`
}

// GotSomewhere implements command.Partial.
func (c Checkup) GotSomewhere() bool { return len(c.Pages) > 0 }

// Text is Markdown, to paste into a bug report.
func (c Checkup) Text() string {
	lines := []string{fmt.Sprintf("### xhs doctor: deckhand %s on %s, %s, %s", c.Version, runtime.GOOS, c.Domain, c.Date)}
	for _, p := range c.Pages {
		line := fmt.Sprintf("- %s: %d of %d match", p.Page, p.Matched, p.Matched+len(p.Missing))
		if p.Skipped != "" {
			line += "; not checked: " + p.Skipped
		}
		lines = append(lines, line)
		for _, missing := range p.Missing {
			lines = append(lines, "  - no match: "+missing)
		}
	}
	return strings.Join(append(lines, "- not checked, since that would write: "+strings.Join(c.Unchecked, "; ")), "\n")
}

func (s *service) doctorCommand() site.Command {
	return site.Define(site.Spec{Personal: true, Spec: command.Spec{
		Name: "doctor", Timeout: 5 * time.Minute,
		Summary: "Open each Xiaohongshu page, write nothing, and list the selectors and state paths that no longer match.",
		Details: "The list is fit for a bug report, and holds nothing of your account. It exits with 1 if anything does not match.",
	}}, s.doctor)
}

// An inspection is a tab on one page of the checkup.
type inspection struct {
	*tab
	*PageCheck
	// sample is a note from the home page, for the pages that need one.
	sample *Card
}

func (s *service) doctor(ctx context.Context, op *site.Operation, _ command.None) (Checkup, error) {
	checkup := Checkup{
		Version: version.Number, Date: time.Now().UTC().Format(time.DateOnly), Domain: op.Settings().XHSDomain,
		Unchecked: []string{
			"the login dialog", "the notifications, which opening marks as read",
			"the publish form after an upload, which --dry-run checks",
		},
	}
	sample, missing := &Card{}, 0
	for _, page := range []struct {
		name    string
		inspect func(inspection, context.Context) error
	}{
		{"home", inspection.home}, {"search", inspection.results}, {"note", inspection.note}, {"profile", inspection.profile},
		{"publish form", inspection.form}, {"note manager", inspection.manager},
	} {
		op.Report(command.Progress{Message: "checking the " + page.name + " page"})
		check, err := visit(ctx, s, op, site.ToRead, func(ctx context.Context, t *tab) (PageCheck, error) {
			check := PageCheck{Page: page.name}
			err := page.inspect(inspection{t, &check, sample}, ctx)
			return check, err
		})
		switch code := errcode.Of(err); {
		case code == errcode.SelectorNotFound, code == errcode.NotActionable:
			check.Missing = append(check.Missing, errcode.From(err).Message)
		case code == errcode.PlatformError, code == errcode.AuthRequired && len(checkup.Pages) > 0:
			check.Skipped = "the site did not show it (" + string(code) + ")"
		case err != nil:
			return checkup, err
		}
		checkup.Pages, missing = append(checkup.Pages, check), missing+len(check.Missing)
	}
	if missing > 0 {
		return checkup, errcode.Errorf(errcode.CheckFailed,
			"%d of the site's parts no longer match; please put this list in a bug report", missing)
	}
	return checkup, nil
}

// expect waits until every part matches, and notes those that do not in time. It reports whether all did.
func (in inspection) expect(ctx context.Context, parts ...part) (bool, error) {
	var selectors, missing []string
	for _, p := range parts {
		if !p.isState {
			selectors = append(selectors, p.query)
		}
	}
	_, err := in.await(ctx, "check the page", max(in.timeout, time.Second), selectors, func(v *view) (bool, error) {
		missing = nil
		for _, p := range parts {
			matches := len(v.Found[p.query]) > 0
			if p.isState {
				if err := in.state(ctx, &matches, "has", p.query); err != nil {
					return false, err
				}
			}
			if !matches {
				missing = append(missing, fmt.Sprintf("%s, `%s`", p.name, p.query))
			}
		}
		return missing == nil, nil
	})
	if err != nil && !isMissing(err) {
		return false, err
	}
	in.Matched, in.Missing = in.Matched+len(parts)-len(missing), append(in.Missing, missing...)
	return missing == nil, nil
}

func (in inspection) openAndExpect(ctx context.Context, address string, parts ...part) error {
	err := in.open(ctx, address)
	if err == nil {
		_, err = in.expect(ctx, parts...)
	}
	return err
}

func (in inspection) home(ctx context.Context) error {
	if err := in.openAndExpect(ctx, in.www(pathHome), homeParts()...); err != nil {
		return err
	}
	var cards []Card
	err := in.state(ctx, &cards, "feeds", "feed")
	// A video note has all the parts of an image note, and its streams.
	if at := slices.IndexFunc(cards, func(c Card) bool { return c.Type == "video" }); len(cards) > 0 {
		*in.sample = cards[max(at, 0)]
	}
	return err
}

func (in inspection) results(ctx context.Context) error {
	if _, err := in.openResults(ctx, sampleKeyword); err != nil {
		return err
	}
	if _, err := in.expect(ctx, cardParts("search.feeds")...); err != nil {
		return err
	}
	if found, err := in.expect(ctx, selector("the filter button", selFilterButton)); !found {
		return err
	}
	hover := func(ctx context.Context, a *action.Action) error {
		return a.Hover(ctx, first(selFilterButton), nil, nil)
	}
	if err := in.act(ctx, "open the filters", hover); err != nil {
		return err
	}
	_, err := in.expect(ctx, filterParts()...)
	return err
}

func (in inspection) hasSample() bool {
	if in.sample.FeedID == "" {
		in.Skipped = "the home page gave no note to open"
	}
	return in.Skipped == ""
}

func (in inspection) note(ctx context.Context) error {
	if !in.hasSample() {
		return nil
	}
	address := ref{id: in.sample.FeedID, token: in.sample.Token}.address(in.www(pathHome+"/"), "pc_feed")
	if err := in.openAndExpect(ctx, address, noteParts(in.sample.Type == "video")...); err != nil {
		return err
	}
	v, err := in.await(ctx, "check the comments", in.timeout, []string{selAnyComment, selCommentsEnd}, func(v *view) (bool, error) {
		return len(v.Found[selAnyComment])+len(v.Found[selCommentsEnd]) > 0, nil
	})
	switch {
	case err != nil && !isMissing(err):
		return err
	case len(v.Found[selAnyComment]) == 0 && err == nil:
		in.Skipped = "comments, since the note has none"
		return nil
	}
	_, err = in.expect(ctx, commentParts()...)
	return err
}

func (in inspection) profile(ctx context.Context) error {
	if !in.hasSample() {
		return nil
	}
	address := ref{id: in.sample.UserID, token: in.sample.Token}.address(in.www(pathProfile), "pc_note")
	return in.openAndExpect(ctx, address, profileParts()...)
}

func (in inspection) form(ctx context.Context) error {
	return in.openAndExpect(ctx, in.creator(pathPublish+"?source=official&from=homepage&target=image"), formParts()...)
}

func (in inspection) manager(ctx context.Context) error {
	if err := in.open(ctx, in.creator(pathNoteManager)); err != nil {
		return err
	}
	hasRows := func(v *view) (bool, error) { return len(v.Found[selAnyManagedNote]) > 0, nil }
	_, err := in.await(ctx, "check the note manager", in.timeout, []string{selAnyManagedNote}, hasRows)
	if isMissing(err) {
		in.Skipped = "it shows no row `" + selAnyManagedNote + "`, which is a fault if the account has published a note"
		return nil
	}
	if err == nil {
		_, err = in.expect(ctx, managerParts()...)
	}
	return err
}
