//go:build slow

package apps_test

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// shown is all that an agent knows of an application. The rule is that it names nothing else.
type shown struct {
	address string
	replies string
}

var (
	// Whatever takes a script, a picture or bare coordinates is left out.
	allowedCommands = strings.Fields(`goto back refresh wait click dblclick hover drag scroll dialog fill type select select-text
		check uncheck press upload snapshot clickable title url text markdown table tabs switch-tab close-tab downloads`)
	roleAndName = regexp.MustCompile(`^(\w+ )?"(.+)"$`)
)

// check refuses a chain that names what no reply has shown.
func (s shown) check(script string) error {
	steps, err := testkit.ParseSteps(script)
	if err != nil {
		return err
	}
	for _, step := range steps {
		switch {
		case !slices.Contains(allowedCommands, step.Command):
			return fmt.Errorf("%s is not allowed", step.Command)
		case step.Flags["force"] != "":
			return fmt.Errorf("%s may not be forced", step.Command)
		case step.Command == "goto" && step.Values[0] != s.address && !strings.Contains(s.replies, step.Values[0]):
			return fmt.Errorf("no reply has shown the address %s", step.Values[0])
		case step.Flags["at"] != "" && !s.isInBox(step.Targets[len(step.Targets)-1], step.Flags["at"]):
			return fmt.Errorf("no reply has shown a box of %q that holds %s", step.Targets, step.Flags["at"])
		case step.Flags["by"] != "" && !s.isInBox(step.Targets[0], "0,0"):
			return fmt.Errorf("no reply has shown the box of %q", step.Targets)
		}
		for _, target := range step.Targets {
			for part := range strings.SplitSeq(target, " >> ") {
				if !s.hasTarget(part) {
					return fmt.Errorf("no reply has shown %q", part)
				}
			}
		}
	}
	return nil
}

// hasTarget accepts a ref, the start of a control's name, or text. CSS is none of these.
func (s shown) hasTarget(target string) bool {
	if _, err := strconv.Atoi(target); err == nil {
		return strings.Contains(s.replies, "["+target+"]")
	}
	if words, isText := strings.CutPrefix(target, "text="); isText {
		return strings.Contains(s.replies, words)
	}
	if roleAndName.MatchString(target) {
		return strings.Contains(s.replies, target)
	}
	return regexp.MustCompile(`(?m)^[ +~]*\w+ "` + regexp.QuoteMeta(target) + `(\W|$)`).MatchString(s.replies)
}

// box is where `snapshot --boxes` last showed a ref. It is empty if none has.
func (s shown) box(ref string) image.Rectangle {
	var x, y, width, height int
	pattern := regexp.MustCompile(` at (\S+ \S+) \[` + regexp.QuoteMeta(ref) + `\]`)
	for _, match := range pattern.FindAllStringSubmatch(s.replies, -1) {
		_, _ = fmt.Sscanf(match[1], "%d,%d %dx%d", &x, &y, &width, &height) // other words leave the box as it was
	}
	return image.Rect(x, y, x+width, y+height)
}

func (s shown) isInBox(ref, place string) bool {
	var at image.Point
	_, err := fmt.Sscanf(place, "%d,%d", &at.X, &at.Y)
	box := s.box(ref)
	return err == nil && at.Add(box.Min).In(box)
}

func TestRule(t *testing.T) {
	s := shown{address: "http://127.0.0.1:1", replies: `"Shop" http://127.0.0.1:1/shop
Open on Saturday
textbox "Email address" value="main" [1]
+ button "Save" [2]
clickable "Map" at 10,20 300x200 [4]
`}
	for script, isAllowed := range map[string]bool{
		"goto http://127.0.0.1:1 && snapshot --find anything": true,
		"goto http://127.0.0.1:1/shop":                        true,
		"fill Email Delete 1 '#id' --submit && click 2":       true,
		`click 'button "Save"' && dblclick text=Saturday`:     true,
		"drag Save 4 --at 299,0 && drag 4 --by 50,0":          true,
		"click 4 --at 300,0":                                  false,
		"drag 2 --by 50,0":                                    false,
		"goto http://127.0.0.1:1/admin":                       false,
		"click 3":                                             false,
		"click Delete":                                        false,
		`click 'link "Save"'`:                                 false,
		"click button":                                        false,
		"click main":                                          false,
		"click '#save'":                                       false,
		"click 'form >> Save'":                                false,
		"click text=Sunday":                                   false,
		"click Save --force":                                  false,
		"click Save --at 4,4":                                 false,
		"fill Email a Password b":                             false,
		"drag Save .bin":                                      false,
		"table --next .next":                                  false,
		"scroll down --selector=.list":                        false,
		"click Save && eval 1":                                false,
		"screenshot":                                          false,
		"mouse click 10 10":                                   false,
	} {
		if err := s.check(script); (err == nil) != isAllowed {
			t.Errorf("%s: allowed should be %t, but the error is %v", script, isAllowed, err)
		}
	}
}
