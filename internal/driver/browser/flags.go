package browser

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

func flags(options LaunchOptions, dataDir string) []string {
	args := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + dataDir, "--no-first-run", "--no-default-browser-check", "--no-startup-window",
		// No connection that the user did not ask for.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad", "--no-pings",
		"--disable-default-apps", "--disable-component-extensions-with-background-pages", "--disable-field-trial-config",
		"--password-store=basic", "--use-mock-keychain", "--disable-search-engine-choice-screen",
		// No flag stops the check for Google accounts, or every component's update. Browsers refuse port 9 without connecting.
		"--gaia-url=http://127.0.0.1:9", "--component-updater=url-source=http://127.0.0.1:9",
		// On Windows, Chrome and Edge would start themselves anew from an Administrator's terminal, and lose the pipe.
		"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch",
		// A tab that nobody looks at must still run, and take input at once.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-hang-monitor", "--disable-ipc-flooding-protection", "--allow-pre-commit-input", "--disable-back-forward-cache",
	}
	// The first three are hidden pages that each window loads. RenderDocument builds a new widget for each page.
	disabled := "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,RenderDocument,PaintHolding,Translate,MediaRouter," +
		"OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable"
	// On macOS, a browser that is killed would leave a clone of its bundle.
	disabled += ",MacAppCodeSignClone"
	// With the first, a screenshot waits for one frame, not for two.
	enabled := "CDPScreenshotNewSurface,WebMCP"
	if !options.Headed {
		args = append(args, "--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio", "--window-size=1280,807",
			"--deny-permission-prompts",
			// With no mouse, pages would take the browser for a phone and never show what needs a hover.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if options.Folder != "" {
		// Local storage reaches the disk after one second, not five. The folder stays loaded with no window.
		args = append(args, "--enable-aggressive-domstorage-flushing", "--restore-last-session",
			fmt.Sprint("--disk-cache-size=", maxHTTPCache))
		disabled += ",DestroyProfileOnBrowserClose"
	}
	if len(options.Trust.Keys) > 0 {
		args = append(args, "--ignore-certificate-errors-spki-list="+strings.Join(options.Trust.Keys, ","))
	}
	if options.NoSandbox || os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if !slices.ContainsFunc(options.Args, func(arg string) bool { return strings.HasPrefix(arg, "--load-extension") }) {
		args = append(args, "--disable-extensions")
	}
	for _, arg := range options.Args {
		// The browser reads only the last of a repeated flag.
		if more, is := strings.CutPrefix(arg, "--disable-features="); is {
			disabled += "," + more
		} else if more, is := strings.CutPrefix(arg, "--enable-features="); is {
			enabled += "," + more
		} else {
			args = append(args, arg)
		}
	}
	args = append(args, routeFlags(options.Route)...)
	if options.NoDirectUDP {
		// Chrome reads the first, and the headless shell the second.
		args = append(args,
			"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp")
	}
	return append(args, "--enable-features="+enabled, "--disable-features="+disabled)
}
