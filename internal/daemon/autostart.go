package daemon

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
)

// A loginItem is the file by which a system runs `deckhand daemon start` at login. link, if set, is what enables it.
type loginItem struct{ path, link, text string }

// loginItemFor uses each system's own means: a systemd user unit, a launchd agent, or the Startup folder.
func loginItemFor(system, userDir, configDir, program, home, searchPath string) loginItem {
	switch system {
	case "darwin":
		text := func(value string) string {
			var escaped strings.Builder
			_ = xml.EscapeText(&escaped, []byte(value)) // a builder takes every write
			return "<string>" + escaped.String() + "</string>"
		}
		return loginItem{path: filepath.Join(userDir, "Library", "LaunchAgents", "deckhand.daemon.plist"), text: xml.Header +
			`<plist version="1.0"><dict>
<key>Label</key><string>deckhand.daemon</string>
<key>ProgramArguments</key><array>` + text(program) + `<string>daemon</string><string>start</string></array>
<key>EnvironmentVariables</key><dict><key>DECKHAND_HOME</key>` + text(home) + `<key>PATH</key>` + text(searchPath) + `</dict>
<key>RunAtLoad</key><true/>
<key>AbandonProcessGroup</key><true/>
</dict></plist>
`}
	case "windows":
		literal := strings.NewReplacer("%", "%%").Replace
		return loginItem{
			path: filepath.Join(configDir, "Microsoft", "Windows", "Start Menu", "Programs", "Startup", "deckhand.cmd"),
			// Code page 65001 has cmd read the paths as UTF-8.
			text: "@echo off\r\nchcp 65001 >nul\r\nset \"DECKHAND_HOME=" + literal(home) + "\"\r\n\"" + literal(program) +
				"\" daemon start\r\n",
		}
	}
	quoted := func(value string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%", "\n", `\n`).Replace(value) + `"`
	}
	units := filepath.Join(configDir, "systemd", "user")
	// The unit does not own the daemon, which a newer client may replace at any time.
	return loginItem{
		path: filepath.Join(units, "deckhand.service"), link: filepath.Join(units, "default.target.wants", "deckhand.service"),
		text: fmt.Sprintf(`[Unit]
Description=deckhand's daemon, which fires its triggers

[Service]
Type=oneshot
RemainAfterExit=yes
Environment=%s %s
ExecStart=%[3]s daemon start
ExecStop=%[3]s daemon stop

[Install]
WantedBy=default.target
`, quoted("DECKHAND_HOME="+home), quoted("PATH="+searchPath), quoted(program)),
	}
}

func currentLoginItem(home store.Home) (loginItem, error) {
	userDir, noUserDir := os.UserHomeDir()
	configDir, noConfigDir := os.UserConfigDir()
	program, noProgram := process.OwnPath()
	return loginItemFor(runtime.GOOS, userDir, configDir, program, string(home), os.Getenv("PATH")),
		errors.Join(noUserDir, noConfigDir, noProgram)
}

func (i loginItem) install() error {
	if _, err := i.remove(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(cmp.Or(i.link, i.path)), 0o700); err != nil {
		return err
	}
	if err := store.WriteFile(i.path, []byte(i.text)); err != nil || i.link == "" {
		return err
	}
	return os.Symlink(i.path, i.link) // what `systemctl --user enable` does, but it needs no session bus
}

func (i loginItem) remove() (wasThere bool, _ error) {
	for _, path := range []string{i.link, i.path} {
		err := os.Remove(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return wasThere, err
		}
		wasThere = wasThere || err == nil
	}
	return wasThere, nil
}

func serviceCommands(home store.Home) []*command.Command {
	spec := func(name, summary string) command.Spec {
		return command.Spec{Name: name, Topic: "Manage", Local: true, Effect: command.Write, Summary: summary, Examples: []string{name}}
	}
	return []*command.Command{
		command.Define(spec("service install", "Start the daemon at each login, so that triggers outlive a reboot."),
			func(_ context.Context, _ *command.Call, _ command.None) (command.Told, error) {
				item, err := currentLoginItem(home)
				if err == nil {
					err = item.install()
				}
				if err != nil {
					return command.Told{}, err
				}
				if _, err := os.Stat("/run/systemd/system"); err != nil && item.link != "" {
					return command.Tell("wrote "+item.path+", but systemd is not running here, so nothing reads it; "+
						"have your system run `deckhand daemon start` at login", "ok", true, "path", item.path, "active", false), nil
				}
				return command.Tell("the daemon will start at each login, by "+item.path,
					"ok", true, "path", item.path, "active", true), nil
			}),
		command.Define(spec("service uninstall", "Stop starting the daemon at login. One that is running goes on."),
			func(context.Context, *command.Call, command.None) (command.Told, error) {
				item, err := currentLoginItem(home)
				if err != nil {
					return command.Told{}, err
				}
				wasThere, err := item.remove()
				if !wasThere {
					return command.Tell("the service was not installed", "ok", true, "removed", false), err
				}
				return command.Tell("removed "+item.path, "ok", true, "removed", true), err
			}),
	}
}
