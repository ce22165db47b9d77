// Package manifest describes a plugin: its sites, their commands, and what it asks to reach. A description
// is stored when the plugin is compiled, so that listing commands runs no script.
package manifest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/spelling"
)

const (
	maxSites    = 20
	maxCommands = 200
	// maxToolLength is what the model APIs accept.
	maxToolLength = 64
	maxTextLength = 1000
	// DefaultTimeout stays under the minute after which MCP clients give up.
	DefaultTimeout = 50 * time.Second
	maxTimeout     = 30 * time.Minute
	maxGap         = 24 * time.Hour
)

// A Manifest is what a plugin declared when it was loaded.
type Manifest struct {
	Sites []Site `json:"sites"`
	// Asks is what the sites ask for together.
	Asks Grants `json:"asks"`
}

// A Site is one call of createSite.
type Site struct {
	Name        string    `json:"name"`
	URL         string    `json:"url,omitempty"`
	Description string    `json:"description,omitempty"`
	Commands    []Command `json:"commands"`
	Pace        Pace      `json:"pace,omitzero"`
	// ChecksResults makes a result that does not fit its schema an error. It is not set for xbrowser's plugins.
	ChecksResults bool `json:"checks_results,omitempty"`
}

// A Pace is the least time between a site's calls, between its writes, and after a block, in milliseconds.
type Pace struct {
	Calls      float64 `json:"calls,omitempty"`
	Writes     float64 `json:"writes,omitempty"`
	AfterBlock float64 `json:"afterBlock,omitempty"`
}

// Profile is a name that neither a session nor another site can have by chance.
func (s Site) Profile() string { return s.Name + ".plugin" }

// A Command is one of a site's.
type Command struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Effect      string   `json:"effect,omitempty"`
	Millis      float64  `json:"timeout,omitempty"`
	Examples    []string `json:"examples,omitempty"`
	Params      []Param  `json:"params,omitempty"`
	// Pace is "check" for a command that goes ahead after a block, and waits for no write.
	Pace string `json:"pace,omitempty"`
	// SignsOut has the account's profile deleted once the command has succeeded.
	SignsOut bool `json:"signs_out,omitempty"`
}

// Timeout is how long a call may take.
func (c Command) Timeout() time.Duration {
	if c.Millis == 0 {
		return DefaultTimeout
	}
	return clock.Millis(c.Millis)
}

// Tool is the command's tool name, less the site's.
func (c Command) Tool() string { return ToolWord(c.Name) }

// ToolWord spells a name as a tool's must be.
func ToolWord(name string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.TrimPrefix(spelling.Kebab(name), "-"))
}

// CheckName refuses what cannot be the name of a plugin or a site, which is also a folder's, a profile's and a toolset's.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,39}$`).MatchString(name) {
		return fmt.Errorf("%.60q is no name for a plugin or site; use up to 40 small letters, digits, - and _", name)
	}
	return nil
}

// Normalize checks what a plugin declared, and brings it into its stored form.
func (m *Manifest) Normalize() error {
	if len(m.Sites) == 0 || len(m.Sites) > maxSites {
		return fmt.Errorf("it creates %d sites; its default export must call createSite between 1 and %d times", len(m.Sites), maxSites)
	}
	tools := map[string]string{}
	for i := range m.Sites {
		site := &m.Sites[i]
		if err := CheckName(site.Name); err != nil {
			return err
		}
		if len(site.Commands) == 0 || len(site.Commands) > maxCommands {
			return fmt.Errorf("the site %s has %d commands; give it between 1 and %d", site.Name, len(site.Commands), maxCommands)
		}
		gaps := []float64{site.Pace.Calls, site.Pace.Writes, site.Pace.AfterBlock}
		if slices.Min(gaps) < 0 || slices.Max(gaps) > float64(maxGap.Milliseconds()) {
			return fmt.Errorf("the pace of the site %s must be between 0 and %d milliseconds", site.Name, maxGap.Milliseconds())
		}
		site.Description = oneLine(site.Description)
		for j := range site.Commands {
			cmd := &site.Commands[j]
			name, key := site.Name+" "+cmd.Name, spelling.Fold(site.Name+cmd.Tool())
			if err := cmd.normalize(site.Name); err != nil {
				return fmt.Errorf("the command %.120q: %w", name, err)
			}
			if other, taken := tools[key]; taken {
				return fmt.Errorf("the commands %q and %q are spelled too much alike; rename one", other, name)
			}
			tools[key] = name
		}
	}
	return m.Asks.Normalize()
}

func (c *Command) normalize(site string) error {
	switch {
	case !regexp.MustCompile(`^[a-zA-Z0-9][\w.-]*$`).MatchString(c.Name):
		return fmt.Errorf("name it with letters, digits, - and _")
	case len(site)+1+len(c.Tool()) > maxToolLength:
		return fmt.Errorf("with the site's, its name may have %d characters", maxToolLength)
	case !slices.Contains([]string{"", "read", "write", "destructive"}, c.Effect):
		return fmt.Errorf("its effect is %.40q, and must be read, write or destructive", c.Effect)
	case c.Pace != "" && c.Pace != "check":
		return fmt.Errorf("its pace is %.40q, and can only be check", c.Pace)
	case c.Millis < 0 || c.Millis > float64(maxTimeout.Milliseconds()):
		return fmt.Errorf("its timeout must be between 1 and %d milliseconds", maxTimeout.Milliseconds())
	}
	c.Description = oneLine(c.Description)
	for i, example := range c.Examples {
		c.Examples[i] = oneLine(example)
	}
	return normalizeParams(c.Params)
}

// oneLine keeps a plugin's words from redrawing the terminal on which a person decides about it.
func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.*s", maxTextLength, strings.Join(words, " "))
}
