// Package browser finds, launches and attaches to browsers. What a tab's own protocol session cannot
// do stands behind the interfaces here, since an extension must do it in other ways.
package browser

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// A Browser is one that is running.
type Browser interface {
	// NewContext makes a context that shares no cookies or storage with any other.
	NewContext(ctx context.Context, options ContextOptions) (Context, error)
	// UserContext is the one in which a person has their own tabs and logins.
	UserContext(ctx context.Context) (Context, error)
	// Version asks the browser, and so shows whether it answers.
	Version(ctx context.Context) (string, error)
	// Done is closed when the browser has exited, or the connection to it is lost.
	Done() <-chan struct{}
	// Close ends a browser that was launched, and lets go of any other.
	Close()
}

// ContextOptions are fixed for the life of a context.
type ContextOptions struct {
	Proxy       string
	ProxyBypass []string
	// Downloads is the folder where finished downloads lie. With none, they are refused.
	Downloads string
}

// A Context is a set of tabs that share their logins.
type Context interface {
	// NewTab opens a blank tab in the background.
	NewTab(ctx context.Context, owner Owner) (*Tab, error)
	// Unowned lists the tabs that a person opened, without touching them.
	Unowned(ctx context.Context) ([]TabInfo, error)
	// Attach takes control of a tab that Unowned listed.
	Attach(ctx context.Context, id string, owner Owner) (*Tab, error)
	// Release lets go of a tab and leaves it open.
	Release(tab *Tab)
	CloseTab(ctx context.Context, id string) error
	// Show brings a tab to the front of its window.
	Show(ctx context.Context, id string) error
	// Prefer names who gets the tabs that appear without an opener, as after a middle click.
	Prefer(owner Owner)

	Cookies(ctx context.Context) ([]Cookie, error)
	SetCookies(ctx context.Context, cookies []Cookie) error
	ClearCookies(ctx context.Context) error
	// Permit grants a permission, such as geolocation, to every site.
	Permit(ctx context.Context, permission string) error
	// Close discards a context that NewContext made, with its tabs.
	Close(ctx context.Context)
}

// A Tab is under our control. A new one runs nothing before Runtime.runIfWaitingForDebugger.
type Tab struct {
	ID      string
	Session *cdp.Session
	// IsNew marks one that NewTab opened. It has no page yet that could keep it from answering.
	IsNew bool

	context      *chromeContext // nil for a tab of the extension
	disk         otherDisk
	mainFrame    string
	readsNoFiles bool
	withdrawn    atomic.Pointer[error]
}

// MainFrame is the protocol's id of the tab's top frame.
func (t *Tab) MainFrame() string { return cmp.Or(t.mainFrame, t.ID) }

// Done is closed when the tab has closed, or we have let go of it.
func (t *Tab) Done() <-chan struct{} { return t.Session.Done() }

// Discard closes a new tab that nobody takes, without waiting for the browser.
func (t *Tab) Discard() {
	protocol.RuntimeRunIfWaitingForDebugger{}.Send(t.Session)
	protocol.PageClose{}.Send(t.Session)
}

// MayBeHidden reports whether another tab may be in front of this one, with nothing to keep it drawing.
// The extension sees to that for its own tabs.
func (t *Tab) MayBeHidden() bool { return t.context != nil && t.context.mayHide(t.ID) }

// ReadsNoFiles reports whether the browser refuses to give the tab files by their paths.
func (t *Tab) ReadsNoFiles() bool { return t.readsNoFiles }

// Withdrawn says why a tab that is still open was taken from us, or is nil.
func (t *Tab) Withdrawn() error {
	if cause := t.withdrawn.Load(); cause != nil {
		return *cause
	}
	return nil
}

// TabInfo is what is known of a tab from the outside.
type TabInfo struct {
	ID, Title, URL string
	// InFront marks the one that the person looks at, where that is known.
	InFront bool
}

// An Owner hears of what its tabs bring about. Its methods must not wait for the browser.
type Owner interface {
	// Opened hands over a tab that a page opened. opener is "" if it is not known which.
	Opened(tab *Tab, opener string)
	// Downloading asks whether a download that a frame began is the owner's. If so, the function
	// returned hears of its progress.
	Downloading(frame string, download Download) func(Download)
}

// The states of a download.
const (
	InProgress = "inProgress"
	Completed  = "completed"
	Cancelled  = "canceled"
)

// A Download is a file on its way to the disk.
type Download struct {
	GUID, URL, SuggestedFilename string
	ReceivedBytes, TotalBytes    float64
	State                        string
	// FilePath is where a completed one lies.
	FilePath string
	// Cancel is set while one is in progress that is ours to stop.
	Cancel func() `json:"-"`
}

// IsRefusal reports whether the browser answered with an error, as opposed to not answering.
func IsRefusal(err error) bool { return cdp.IsRefusal(err) }

// A Cookie has the members that it has in Playwright's storage state.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"` // in Unix seconds; -1 if it ends with the browser
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// PartitionKey is the top-level site of a partitioned cookie.
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
	// SameSiteUnset marks a cookie that is Lax only by default, which a browser still sends with
	// the cross-site POST that ends many sign-ins.
	SameSiteUnset bool `json:"_sameSiteUnset,omitempty"`
}
