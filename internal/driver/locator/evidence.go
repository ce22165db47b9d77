package locator

import (
	"regexp"
	"slices"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

// evidence is the set of ways in which a candidate agrees with a description.
type evidence int

const (
	byName evidence = 1 << iota
	byRole
	byTestID
	byID
	byField
	byHref
	byPlaceholder
	byNear
	byFrame
)

func (d Description) evidenceOf(c candidate) (e evidence) {
	for i, agrees := range []bool{
		d.Name != "" && holdsText([]string{c.Name, stableName(c.Name)}, d.Name),
		d.Role == c.Role && d.Role != "" || d.Role == "" && (c.Placed || d.CSS == "" && c.Role != ""),
		d.TestID != "" && d.TestID == c.TestID, d.ID != "" && d.ID == c.ID, d.Field != "" && d.Field == c.Field,
		d.Href != "" && d.Href == c.Href, d.Placeholder != "" && d.Placeholder == c.Placeholder,
		d.Near != "" && holdsText(c.Near, d.Near), d.Frame == c.frame,
	} {
		if agrees {
			e |= 1 << i
		}
	}
	return e
}

// fits reports whether c could be the element. One whose name has changed needs other proof.
func (d Description) fits(c candidate) bool {
	e := d.evidenceOf(c)
	marked := e&byField != 0 || e&byTestID != 0 && !hasDigit(d.TestID)
	switch {
	case d.Role != "" && !sameKind(d.Role, c.Role), !d.isInRowOf(c), !d.isInFrameOf(c), !d.conditionsHold(c):
		return false
	case d.Cell != "" && !holdsText([]string{c.Cell, stableName(c.Cell)}, d.Cell):
		return false
	case !marked && e&byID == 0 && (!d.isUnderHeadingOf(c) || d.Frame == "" && d.CSS != "" && c.frame != ""):
		return false // the same word, on another thing
	case d.Among > 1 && e&(byTestID|byID|byField|byHref|byNear) == 0 && !c.Placed && d.Conditions == nil:
		return false // it may be the twin that is left
	case e&byName != 0:
		// A link of the same name that leads elsewhere, in another place, is another link.
		return d.Href == "" || d.Exact || d.Within != "" || e&^(byName|byRole|byFrame) != 0 || c.Placed || d.Near == ""
	case d.Name == "":
		unnamed := d.Role != "" && c.Name == "" && (d.Within != "" || d.Near == "" || e&byNear != 0)
		return e&(byTestID|byID|byField|byHref|byPlaceholder) != 0 ||
			c.Placed && (unnamed || d.Role == "" && d.Near == "") || unnamed && d.Within != ""
	case d.Exact, holdsText(d.Not, c.Name), opposes(d.Name, c.Name):
		return false
	}
	alike, inPlace := resembles(d.Name, c.Name), e&byNear != 0 || d.Within != ""
	if withoutDigits(d.Name) == withoutDigits(c.Name) {
		return marked || e&(byID|byHref) != 0 // a counter, or another item
	}
	addressed := e&byID != 0 || e&byHref != 0 && !hasDigit(d.Href)
	return marked && (alike || inPlace || d.Near == "" || e&(byID|byTestID) != 0) ||
		addressed && (alike || inPlace || c.Placed) || alike && inPlace && c.Placed
}

func (d Description) conditionsHold(c candidate) bool {
	for trait, pattern := range d.Conditions {
		condition, err := regexp.Compile(pattern)
		if err != nil || !slices.ContainsFunc(c.valuesOf(trait), condition.MatchString) {
			return false
		}
	}
	return true
}

// valuesOf lists what a condition on a trait is matched against. Text that is shared with another row does not count.
func (c candidate) valuesOf(trait string) []string {
	switch trait {
	case "near", "under":
		return c.Own
	case "column":
		return c.Columns
	case "href":
		return []string{c.Href, urlmatch.Unescape(c.Href)}
	case "frame":
		return []string{c.frame, urlmatch.Unescape(c.frame)}
	case "css":
		if c.Placed {
			return []string{""}
		}
		return nil
	}
	values := map[string]string{
		"role": c.Role, "test_id": c.TestID, "id": c.ID, "field": c.Field, "placeholder": c.Placeholder, "cell": c.Cell,
	}
	return []string{values[trait]}
}

func (d Description) isInRowOf(c candidate) bool {
	texts := d.WithinTexts()
	if d.Within != "" && !standsWith(texts)(c) {
		return false
	}
	for i, column := range c.Columns {
		if d.Column != "" && column == d.Column && foldName(c.Item[i]) == foldName(texts[0]) {
			return true
		}
	}
	return d.Column == "" || !slices.Contains(c.Columns, d.Column)
}

func (d Description) isInFrameOf(c candidate) bool {
	return d.Frame == "" || d.Frame == AnyFrame && c.frame != "" || withoutSerials(d.Frame) == withoutSerials(c.frame)
}

func (d Description) isUnderHeadingOf(c candidate) bool {
	return d.Under == "" || slices.ContainsFunc(c.Near, func(text string) bool {
		return foldName(text) == foldName(d.Under) || !d.Exact && !isHarmful(d.Name) && resembles(text, d.Under)
	})
}

// choose returns the candidates that no other one beats. To beat another, a candidate must agree in
// every way that the other does, and in one more. So where the evidence points two ways, two are left.
func (d Description) choose(all []candidate) []candidate {
	fitting := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return !d.fits(c) })
	// A dialog's control goes before those behind it, unless the element is still in its place there.
	covered := slices.ContainsFunc(fitting, func(c candidate) bool { return c.Blocked && c.Placed })
	if open := slices.DeleteFunc(slices.Clone(fitting), func(c candidate) bool { return c.Blocked }); len(open) > 0 && !covered {
		fitting = open
	}
	// While the name stands in its place, a link that has only the old address is another link.
	isNamed := func(c candidate) bool { return d.evidenceOf(c)&byName != 0 }
	if slices.ContainsFunc(fitting, func(c candidate) bool { return c.Placed && isNamed(c) }) {
		fitting = slices.DeleteFunc(fitting, func(c candidate) bool { return d.evidenceOf(c)&(byName|byTestID|byID|byField) == 0 })
	}
	kinds := map[evidence]bool{}
	for _, c := range fitting {
		kinds[d.evidenceOf(c)] = true
	}
	best := slices.DeleteFunc(fitting, func(c candidate) bool {
		own := d.evidenceOf(c)
		for other := range kinds {
			if other != own && other&own == own {
				return true
			}
		}
		return false
	})
	if len(best) > 1 && !slices.ContainsFunc(best, func(c candidate) bool { return !c.isSameLink(best[0]) }) {
		return best[:1] // links to one address are one choice
	}
	namesakes := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		return c.Role != d.Role || foldName(c.Name) != foldName(d.Name)
	})
	placed := slices.DeleteFunc(slices.Clone(best), func(c candidate) bool { return !c.Placed })
	if len(placed) == 1 && d.Among == len(namesakes) && d.Among > 1 {
		return placed
	}
	// One that differs only in its letters' case and its place is no rival.
	spelled := slices.DeleteFunc(slices.Clone(best), func(c candidate) bool { return c.Name != d.Name })
	hasOtherEvidence := func(c candidate) bool { return d.evidenceOf(c) != d.evidenceOf(spelled[0]) }
	if len(spelled) == 1 && spelled[0].Placed && !slices.ContainsFunc(best, hasOtherEvidence) {
		return spelled
	}
	return best
}

// differences names the traits that are no longer as described.
func (d Description) differences(c candidate) (changed []string) {
	e := d.evidenceOf(c)
	for _, trait := range []struct {
		words   string
		differs bool
	}{
		{"name", d.Name != "" && e&byName == 0}, {"role", d.Role != "" && e&byRole == 0},
		{"test id", d.TestID != "" && e&byTestID == 0},
		{"id", d.ID != "" && e&byID == 0}, {"field name", d.Field != "" && e&byField == 0},
		{"heading", d.Under != "" && !holdsText(c.Near, d.Under)}, {"frame", d.Frame == "" && d.CSS != "" && c.frame != ""},
		{"address", d.Href != "" && e&byHref == 0 && !d.Exact}, {"place", d.CSS != "" && !c.Placed && d.Within == "" && !d.Exact},
	} {
		if trait.differs {
			changed = append(changed, trait.words)
		}
	}
	return changed
}

func (c candidate) title() string { return Description{Role: c.Role, Name: c.Name}.String() }
