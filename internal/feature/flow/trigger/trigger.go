// Package trigger starts flows at set times, when something happens in a session's tab, or from a person's browser.
package trigger

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no time zones of their own
	"unicode/utf8"

	"github.com/robfig/cron/v3"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/flow"
)

const (
	fileName      = "triggers.json"
	formatVersion = 1
	// The extension's manifest declares this many.
	shortcuts    = 3
	maxMenuTitle = 100
)

// A Cause is what fires a trigger. With none, only a person does.
type Cause struct {
	Every      string `json:"every,omitempty" help:"an interval, such as 15m"`
	Cron       string `json:"cron,omitempty" help:"five fields, such as '0 9 * * MON-FRI'"`
	At         string `json:"at,omitempty" help:"one time, such as '2030-01-31 09:00'"`
	Zone       string `json:"zone,omitempty" alias:"timezone" help:"for cron and at, such as Asia/Shanghai; the machine's by default"`
	URL        string `json:"url,omitempty" help:"when the session's tab comes to an address with this in it, or that fits it with *"`
	Appears    string `json:"appears,omitempty" help:"when a selector has come to match something visible"`
	Disappears string `json:"disappears,omitempty" help:"when it has stopped matching"`
	Request    string `json:"request,omitempty" help:"when a page of the session asks for such an address"`
	Method     string `json:"method,omitempty" help:"with request, only this method"`
	Repeat     bool   `json:"repeat,omitempty" help:"with appears or disappears, fire each time and not only once"`
	Shortcut   int    `json:"shortcut,omitempty" help:"when you press the extension's shortcut: Alt+Shift and 1, 2 or 3"`
	Menu       string `json:"menu,omitempty" help:"when you choose this title in your browser's context menu"`
}

// IsTimed reports whether the clock fires it.
func (c Cause) IsTimed() bool { return c.Every+c.Cron+c.At != "" }

// Watches reports whether a session's tab fires it.
func (c Cause) Watches() bool { return c.URL+c.Appears+c.Disappears+c.Request != "" }

// IsInBrowser reports whether a person fires it through the extension.
func (c Cause) IsInBrowser() bool { return c.Shortcut != 0 || c.Menu != "" }

func (c Cause) given() (causes []string) {
	if c.Shortcut != 0 {
		causes = append(causes, fmt.Sprintf("shortcut %d", c.Shortcut))
	}
	for _, m := range command.Members("every", c.Every, "cron", c.Cron, "at", c.At, "url", c.URL, "appears", c.Appears,
		"disappears", c.Disappears, "request", c.Request, "menu", c.Menu) {
		if m.Value != "" {
			causes = append(causes, fmt.Sprintf("%s %q", m.Name, m.Value))
		}
	}
	return causes
}

func (c Cause) String() string {
	if c.given() == nil {
		return "manual"
	}
	return strings.TrimSpace(c.given()[0] + " " + c.Zone + c.Method)
}

// Check refuses a cause that could never fire as it is meant.
func (c Cause) Check(now time.Time) error {
	switch next, err := c.After(now); {
	case len(c.given()) > 1:
		return errcode.Invalid("a trigger has one cause, and this has %s", strings.Join(c.given(), " and "))
	case c.Zone != "" && c.Cron+c.At == "", c.Method != "" && c.Request == "", c.Repeat && c.Appears+c.Disappears == "":
		return errcode.Invalid("zone goes with cron or at, method with request, and repeat with appears or disappears")
	case c.Shortcut < 0 || c.Shortcut > shortcuts:
		return errcode.Invalid("shortcut must be from 1 to %d", shortcuts)
	case c.Menu != "" && strings.TrimSpace(c.Menu) == "", utf8.RuneCountInString(c.Menu) > maxMenuTitle:
		return errcode.Invalid("menu must be a title of 1 to %d characters", maxMenuTitle)
	case err != nil:
		return errcode.Invalid("%v", err)
	case c.IsTimed() && next.IsZero():
		return errcode.Invalid("%s is at no time to come", c)
	}
	return nil
}

// After is the first time after now at which the clock fires it, or the zero time.
func (c Cause) After(now time.Time) (next time.Time, err error) {
	zone := time.Local
	if c.Zone != "" {
		zone, err = time.LoadLocation(c.Zone)
		if err != nil {
			return next, fmt.Errorf("%q is no time zone; write one such as Europe/Oslo", c.Zone)
		}
	}
	switch {
	case c.Every != "":
		interval, err := time.ParseDuration(c.Every)
		if err != nil || interval < time.Second {
			return next, fmt.Errorf("every must be at least 1s, in s, m or h, such as 15m or 24h, and is %q", c.Every)
		}
		return now.Add(interval), nil
	case c.Cron != "":
		if strings.Contains(c.Cron, "TZ=") {
			return next, fmt.Errorf("give the time zone of %q with zone", c.Cron)
		}
		schedule, err := cron.ParseStandard(withSundayAsZero(c.Cron))
		if err != nil {
			return next, fmt.Errorf("the cron line %q: %w", c.Cron, err)
		}
		return schedule.Next(now.In(zone)), nil
	case c.At != "":
		for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04"} {
			if at, err := time.ParseInLocation(layout, c.At, zone); err == nil && at.After(now) {
				return at, nil
			} else if err == nil {
				return next, nil
			}
		}
		return next, fmt.Errorf("at must be written as 2030-01-31 09:00, and is %q", c.At)
	}
	return next, nil
}

// withSundayAsZero reads the 7 that crontab also takes for it.
func withSundayAsZero(line string) string {
	fields := strings.Fields(line)
	if len(fields) != 5 {
		return line
	}
	days := regexp.MustCompile(`-7\b`).ReplaceAllString(fields[4], "-6,0")
	fields[4] = regexp.MustCompile(`(^|,)7\b`).ReplaceAllString(days, "${1}0")
	return strings.Join(fields, " ")
}

// A Trigger runs the copy of a flow that a person approved, with the settings that they had.
type Trigger struct {
	Cause
	Flow     string          `json:"flow"`
	Approved flow.Approved   `json:"approved"`
	Vars     map[string]any  `json:"vars,omitempty"`
	Settings config.Settings `json:"settings"`
	WorkDir  string          `json:"work_dir"`
	Next     time.Time       `json:"next,omitzero"`
	// Notify is a URL, or Desktop, that is told when the runs take a turn.
	Notify string `json:"notify,omitempty"`
	// Off says why it no longer fires.
	Off string `json:"off,omitempty"`
}

// CurrentSettings are those of the day on which it was added, but a deny in config.yaml holds for every trigger.
func (t Trigger) CurrentSettings(home store.Home) config.Settings {
	settings := t.Settings
	if now, err := config.OpenHome(home); err == nil && now.Section("writes") != nil && now.Section("writes").Value == config.WritesDeny {
		settings.Writes = config.WritesDeny
	}
	return settings
}

type file struct {
	Version  int                `json:"version"`
	Triggers map[string]Trigger `json:"triggers"`
}

// Load returns the triggers of a home, by name.
func Load(home store.Home) (map[string]Trigger, error) {
	stored := file{Triggers: map[string]Trigger{}}
	_, err := store.ReadJSON(home.Path("flows", fileName), formatVersion, &stored)
	return stored.Triggers, err
}

func edit(home store.Home, change func(map[string]Trigger) error) error {
	return home.Locked(fileName, func() error {
		triggers, err := Load(home)
		if err == nil {
			err = change(triggers)
		}
		if err != nil {
			return err
		}
		return store.WriteJSON(home.Path("flows", fileName), file{formatVersion, triggers})
	})
}
