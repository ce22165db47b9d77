// Package notify raises desktop notifications.
package notify

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/process"
)

const timeout = 15 * time.Second

// The script takes its texts from the environment, so that no text can become code.
const balloon = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$icon = New-Object System.Windows.Forms.NotifyIcon
$icon.Icon = [System.Drawing.SystemIcons]::Information; $icon.Visible = $true
$icon.ShowBalloonTip(10000, $env:NOTIFY_TITLE, $env:NOTIFY_BODY, 'Info'); Start-Sleep 10; $icon.Dispose()`

// Send shows a notification through the system's own program. display holds the variables of the person's screen.
func Send(title, body string, display []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var cmd *exec.Cmd
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.CommandContext(ctx, "osascript", "-e", "on run argv",
			"-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", title, body)
	case "windows":
		cmd = exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-WindowStyle", "Hidden", "-Command", balloon)
	default: // where a body is markup
		markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`).Replace(body)
		cmd = exec.CommandContext(ctx, "notify-send", "--app-name=deckhand", "--", title, markup)
	}
	cmd.Env = slices.Concat(process.CleanEnv(os.Environ()), display, []string{"NOTIFY_TITLE=" + title, "NOTIFY_BODY=" + body})
	process.HideConsole(cmd)
	return cmd.Run()
}
