package pool

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/browser"
	"github.com/deckhand/deckhand/internal/driver/browser/proxy"
	"github.com/deckhand/deckhand/internal/driver/network"
	"github.com/deckhand/deckhand/internal/driver/storage"
	"github.com/deckhand/deckhand/internal/session/profile"
)

// maxWindowOrigins bounds the origins whose storage is read after a login window. The folder keeps the others' all the same.
const maxWindowOrigins = 40

// ErrWindowRoute refuses a route that needs our own proxy, whose password only a debugging connection can give.
var ErrWindowRoute = errcode.Errorf(errcode.Unsupported, "an ordinary window cannot use via, allowed_domains or a proxy with a password; "+
	"leave that out, or sign in with `deckhand session open URL --headed`")

// An openProfile knows which browser has its folder.
type openProfile struct {
	*profile.Profile
	mu     sync.Mutex // held while a browser starts in the folder
	holder browser.Browser
}

func (p *openProfile) close()      { p.Close() }
func (*openProfile) isAlive() bool { return true }

func (p *Pools) acquireProfile(ctx context.Context, name string) (*openProfile, func(), error) {
	p.encryptOnce.Do(p.Profiles.EncryptAll)
	return p.profiles.acquire(ctx, name, func() (*openProfile, error) {
		opened, err := p.Profiles.Open(name)
		return &openProfile{Profile: opened}, err
	})
}

// openFolder starts a browser in the profile's folder. If it cannot have that, it only sets shared.CopyReason.
func (p *Pools) openFolder(
	ctx context.Context, shared *SharedContext, logins *openProfile, request Request, route browser.ContextOptions,
) error {
	if request.Settings.Grid != "" || request.Settings.CDP != "" {
		shared.CopyReason = "deckhand did not launch this browser"
		return nil
	}
	options, err := launchOptions(request.Settings)
	if err != nil {
		return err
	}
	logins.mu.Lock()
	defer logins.mu.Unlock()
	if logins.holder != nil {
		if (runningBrowser{logins.holder}).isAlive() {
			shared.CopyReason = "a browser with other settings has its folder"
			return nil
		}
		logins.holder.Close() // which waits until it has left the folder
	}
	if err := logins.PrepareFolder(); err != nil {
		return err
	}
	var visited []string
	if logins.WindowUsed() {
		visited = logins.Folder.VisitedOrigins()
	}
	options.Home, options.Folder, options.Route = p.home, logins.Folder, route
	launched, err := browser.Launch(ctx, options, p.logger)
	if errors.Is(err, browser.ErrSnap) {
		shared.CopyReason = "the browser is a snap, which cannot see deckhand's home"
		return nil
	}
	if errcode.Of(err) == errcode.BrowserCrashed && ctx.Err() == nil && !logins.WindowUsed() {
		// A confined browser may not write there. Any other fault shows again at the next launch.
		p.logger.Warn("the browser did not start in the profile's folder", "profile", request.Profile, "error", err)
		shared.CopyReason = "the browser did not start in its folder"
		return nil
	}
	if err != nil {
		return err
	}
	logins.holder, shared.Browser, shared.Context, shared.inFolder = launched, launched, launched.OwnContext(route), true
	shared.cleanups = append(shared.cleanups, func() { p.closeFolder(logins, launched) })
	shared.Keeper, err = logins.KeepFolder(ctx, shared.Context)
	if err != nil {
		return err
	}
	if runtime.GOOS == "windows" && !options.Headed {
		// There the browser may reset the preference that lets session cookies outlast its last tab.
		if _, err := shared.Context.NewTab(ctx, browser.NoOwner{}); err != nil {
			return err
		}
	}
	return shared.catchUp(ctx, logins.Folder, visited[:min(len(visited), maxWindowOrigins)])
}

func (p *Pools) closeFolder(logins *openProfile, launched *browser.Launched) {
	logins.mu.Lock()
	defer logins.mu.Unlock()
	if launched.Shutdown() {
		if err := logins.FolderWritten(); err != nil {
			p.logger.Error("the logins were not saved", "error", err)
		}
	}
}

// catchUp does what cannot wait for an origin's first page. visited are the origins that a login window has shown.
func (c *SharedContext) catchUp(ctx context.Context, folder browser.Folder, visited []string) error {
	if folder.HasServiceWorkers() {
		// A worker serves its page with no request that could be held, and cannot answer a proxy's challenge.
		for _, origin := range c.Keeper.Revisited() {
			_ = c.RestoreStorage(ctx, origin+"/") // what fails stays in the backlog
		}
		if err := c.signInToProxy(ctx); err != nil {
			return err
		}
	}
	for _, origin := range visited {
		// The history also names addresses that do not open, and the folder keeps what cannot be read.
		_ = c.inBlankPage(ctx, origin, func(blank *driver.Tab) error {
			items, err := storage.WebStorage(ctx, blank.Page, "local", "get", "", "")
			databases, ran, unread := storage.ReadDatabases(ctx, blank.Page, origin)
			if ran && errors.Join(err, unread) == nil {
				c.Keeper.Adopt(origin, items, databases)
			}
			return nil
		})
	}
	return nil
}

// signInToProxy has the browser learn the password of our own proxy.
func (c *SharedContext) signInToProxy(ctx context.Context) error {
	if c.Proxy == nil {
		return nil
	}
	traffic := &network.Traffic{ProxyUser: c.Proxy.User, ProxyPassword: c.Proxy.Password}
	return c.inPage(ctx, "http://"+proxy.OwnHost+"/", traffic, func(*driver.Tab) error { return nil })
}

// ShowWindow opens a profile's folder in an ordinary browser, and returns when a person has closed that.
// onOpen is called just before the window appears.
func (p *Pools) ShowWindow(ctx context.Context, request Request, address string, onOpen func()) error {
	options, err := launchOptions(request.Settings)
	if err != nil {
		return err
	}
	route, server, err := request.Route()
	if err != nil {
		return err
	}
	if server != nil {
		server.Close()
		return ErrWindowRoute
	}
	logins, release, err := p.acquireProfile(ctx, request.Profile)
	if err != nil {
		return err
	}
	defer release()
	if err := p.syncFolder(ctx, request); err != nil {
		return err
	}
	if err := logins.NoteWindow(); err != nil {
		return err
	}
	options.Home, options.Folder, options.Route, options.Display = p.home, logins.Folder, route, request.Settings.Display
	onOpen()
	shown := browser.OpenWindow(ctx, options, address)
	if err := p.syncFolder(context.WithoutCancel(ctx), request); err != nil {
		return fmt.Errorf("the profile's folder has the login, but it could not be read back: %w", err)
	}
	return shown
}

// syncFolder brings the folder and the file in step, through a headless browser.
func (p *Pools) syncFolder(ctx context.Context, request Request) error {
	headless := *request.Settings
	headless.Headed, request.Settings = false, &headless
	shared, release, err := p.Context(ctx, request)
	if err != nil {
		return err
	}
	defer release()
	if !shared.inFolder {
		return errcode.Errorf(errcode.Unsupported, "the profile %q cannot be opened in a window: %s", request.Profile, shared.CopyReason)
	}
	for _, origin := range shared.Keeper.Awaited() {
		if err := shared.RestoreStorage(ctx, origin+"/"); err != nil {
			p.logger.Warn("storage was not restored", "origin", origin, "error", err)
		}
	}
	return shared.SaveLogins(ctx)
}
