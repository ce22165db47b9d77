package browser

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/process"
)

const (
	maxHTTPCache   = 128 << 20
	maxWorkerCache = 256 << 20
	// shutdownTimeout is how long a browser may take to write its folder and exit.
	shutdownTimeout = 10 * time.Second
)

// A Folder is a browser's user data directory that outlives it. It serves one browser process at a time.
type Folder string

func (f Folder) path(names ...string) string {
	return filepath.Join(append([]string{string(f)}, names...)...)
}

// Exists reports whether a browser has been started in it.
func (f Folder) Exists() bool { return exists(f.path("Default")) }

// HasSiteData reports whether a site has stored a database or a cache there.
func (f Folder) HasSiteData() bool {
	buckets, _ := fs.Glob(os.DirFS(string(f)), "Default/WebStorage/[0-9]*") // the pattern is valid
	return len(buckets) > 0 || exists(f.path("Default", "IndexedDB"))
}

// HasServiceWorkers reports whether any site may have registered one.
func (f Folder) HasServiceWorkers() bool { return exists(f.path("Default", "Service Worker")) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Remove deletes the folder, once no browser is writing to it.
func (f Folder) Remove(ctx context.Context) error {
	if !exists(string(f)) {
		return nil
	}
	lock, err := f.lock(ctx)
	if err != nil {
		return err
	}
	_ = lock.Close() // Windows deletes no open file
	removeSocket(string(f))
	return os.RemoveAll(string(f))
}

// lock waits for a browser that has lost its deckhand and is still shutting down. The next browser must inherit the file.
func (f Folder) lock(ctx context.Context) (*os.File, error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(f.path("deckhand.lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, shutdownTimeout, errcode.Errorf(errcode.Busy,
		"a browser is still running in %s; close it, or use another --profile", f))
	defer cancel()
	for process.IsLockedElsewhere(file) {
		if clock.Sleep(ctx, 20*time.Millisecond) != nil {
			_ = file.Close()
			return nil, context.Cause(ctx)
		}
	}
	return file, nil
}

// clean removes what is no login. History and saved tabs hold addresses and form data, which may hold secrets.
// The browser's own lock must go too, since it names a host, and a container gets a new name each time.
func (f Folder) clean() {
	removeSocket(string(f))
	remove := func(dir string, prefixes ...string) {
		entries, _ := os.ReadDir(dir) // a new folder has none
		for _, entry := range entries {
			if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(entry.Name(), prefix) }) {
				_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
			}
		}
	}
	remove(string(f), "Singleton", "DevToolsActivePort", "segmentation_platform", "BrowserMetrics")
	remove(f.path("Default"), "History", "Session", "Favicons", "Top Sites", "Visited Links", "Shortcuts", "Network Action Predictor",
		"shared_proto_db", "Download Service", "Cache", "Code Cache")
}

// trimCaches drops the service workers with their caches once those are large. Sites register them again.
func (f Folder) trimCaches() {
	caches, _ := fs.Glob(os.DirFS(string(f)), "Default/WebStorage/*/CacheStorage") // the pattern is valid
	caches = append(caches, "Default/Service Worker")
	var size int64
	for _, cache := range caches {
		_ = filepath.Walk(f.path(cache), func(_ string, info fs.FileInfo, _ error) error {
			if info != nil {
				size += info.Size()
			}
			return nil
		})
	}
	if size > maxWorkerCache {
		for _, cache := range caches {
			_ = os.RemoveAll(f.path(cache))
		}
	}
}

// VisitedOrigins lists those in the history that [OpenWindow] has left. SQLite keeps text as it is, so it needs no parser.
func (f Folder) VisitedOrigins() []string {
	origins, pattern := map[string]bool{}, regexp.MustCompile(`(https?://(?:[a-z0-9._-]+|\[[0-9a-f:]+\])(?::\d+)?)/`)
	for _, name := range []string{"History", "History-wal"} {
		history, _ := os.ReadFile(f.path("Default", name)) // there may be none
		for _, match := range pattern.FindAllSubmatch(history, -1) {
			origins[string(match[1])] = true
		}
	}
	return slices.Sorted(maps.Keys(origins))
}

// writePreferences sets ours among those that the browser has stored.
func (f Folder) writePreferences(options LaunchOptions) error {
	path := f.path("Default", "Preferences")
	var all map[string]any
	stored, _ := os.ReadFile(path) // a new folder has none
	if json.Unmarshal(stored, &all) != nil || all == nil {
		all = map[string]any{}
	}
	for name, value := range map[string]any{
		// Unless it is set to restore its last session, the browser deletes session cookies with its last window.
		"session.restore_on_startup": 1,
		"profile.exit_type":          "Normal",
		// A browser that may sign in to Google also signs out of the accounts that it does not know.
		"signin.allowed": false, "signin.allowed_on_next_startup": false,
		// Nothing that is typed is stored, or sent to be checked.
		"credentials_enable_service": false, "profile.password_manager_leak_detection": false,
		"autofill.profile_enabled": false, "autofill.credit_card_enabled": false,
		"browser.enable_spellchecking": false, "search.suggest_enabled": false, "safebrowsing.enabled": false,
		"net.network_prediction_options": 2,
		"certificates.ca_certificates":   append([]string{}, options.Trust.Authorities...),
		"policy":                         appLinkPolicy(options),
	} {
		section, key, isNested := strings.Cut(name, ".")
		if !isNested {
			all[name] = value
			continue
		}
		members, is := all[section].(map[string]any)
		if !is {
			members = map[string]any{}
		}
		members[key], all[section] = value, members
	}
	data, _ := json.Marshal(all) // it came from JSON
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600) // a torn one only counts as empty, which spares the start a sync
}

// take readies the folder for a browser, and returns the lock that this must inherit.
func (f Folder) take(ctx context.Context, options LaunchOptions) (*os.File, error) {
	lock, err := f.lock(ctx)
	if err != nil {
		return nil, err
	}
	f.clean()
	if err := f.writePreferences(options); err != nil {
		_ = lock.Close()
		return nil, err
	}
	return lock, nil
}

// routeFlags give the folder's own context what [ContextOptions] give any other.
func routeFlags(route ContextOptions) []string {
	if route.Proxy == "" {
		return nil
	}
	return []string{"--proxy-server=" + route.Proxy, "--proxy-bypass-list=" + strings.Join(route.ProxyBypass, ";")}
}
