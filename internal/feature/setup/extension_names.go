package setup

import (
	"cmp"
	"context"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/browser"
)

type renameParams struct {
	Name    string `json:"name" is:"required" help:"the name that it has"`
	NewName string `json:"new_name" is:"required" help:"up to 40 letters, digits, - and _"`
}

type listedExtension struct {
	Name    string `json:"name"`
	Product string `json:"product"`
	// InFront is the title of the tab in front, by which a person knows the profile.
	InFront string `json:"in_front,omitempty"`
}

// ExtensionNames declares the commands that tell browser profiles apart.
func ExtensionNames(home store.Home) []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "extension list", Aliases: []string{"extension ls"}, Topic: topic, Local: true, IgnoresSettings: true,
			Summary: "List the browser profiles in which the extension runs.", Details: "Choose one with --cdp extension:NAME.",
			Examples: []string{"extension list"},
		}, func(ctx context.Context, _ *command.Call, _ command.None) (command.Told, error) {
			list, lines := []listedExtension{}, []string{}
			for _, running := range browser.RunningExtensions(ctx, home) {
				listed := listedExtension{running.Name, running.Product, titleInFront(ctx, running)}
				line := running.Setting() + "  " + listed.Product
				if listed.InFront != "" {
					line += ", showing " + textfmt.Quote(listed.InFront)
				}
				list, lines = append(list, listed), append(lines, line)
			}
			return command.Tell(cmp.Or(strings.Join(lines, "\n"), "no browser with the extension is running"), "extensions", list), nil
		}),
		command.Define(command.Spec{
			Name: "extension rename", Args: "name new_name", Topic: topic, Local: true, IgnoresSettings: true,
			Summary:  "Name the extension of one browser profile, as its popup does.",
			Examples: []string{"extension rename profile-3f9a work"},
		}, func(ctx context.Context, call *command.Call, p renameParams) (command.Told, error) {
			name := strings.TrimPrefix(p.Name, browser.ThroughExtension+":")
			call.Audit("name", p.NewName)
			err := renameExtension(ctx, home, name, p.NewName)
			return command.Tell("renamed; choose it with --cdp "+browser.ExtensionSetting(p.NewName), "name", p.NewName), err
		}),
	}
}

// titleInFront is "" if the extension does not tell, as for a site that is off limits.
func titleInFront(ctx context.Context, running browser.RunningExtension) string {
	if running.Name == "" {
		return ""
	}
	connected, err := browser.ConnectTo(ctx, running.Host, nil)
	if err != nil {
		return ""
	}
	defer connected.Close()
	var tabs []struct{ Title string }
	if connected.API(ctx, "tabs.query", &tabs, map[string]bool{"active": true, "lastFocusedWindow": true}) != nil || len(tabs) == 0 {
		return ""
	}
	return textfmt.Shorten(tabs[0].Title, 80)
}

func renameExtension(ctx context.Context, home store.Home, name, newName string) error {
	for _, other := range browser.RunningExtensions(ctx, home) {
		if strings.EqualFold(other.Name, newName) && !strings.EqualFold(name, newName) {
			return errcode.Invalid("another browser profile is named %q", newName)
		}
	}
	connected, err := browser.Connect(ctx, home, name, nil)
	if err != nil {
		return err
	}
	defer connected.Close()
	return connected.Rename(ctx, newName)
}
