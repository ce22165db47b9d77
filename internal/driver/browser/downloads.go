package browser

import (
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// downloads passes the progress of each download to the owner that claimed it.
type downloads struct{ listeners sync.Map }

// offerDownload asks an owner whether a Browser.downloadWillBegin is about one of its frames.
func offerDownload(owner Owner, began protocol.BrowserDownloadWillBegin) func(Download) {
	download := Download{GUID: began.GUID, URL: began.URL, SuggestedFilename: began.SuggestedFilename, State: InProgress}
	return owner.Downloading(began.FrameID, download)
}

func (d *downloads) follow(began protocol.BrowserDownloadWillBegin, notify func(Download)) {
	d.listeners.Store(began.GUID, notify)
}

func (d *downloads) progress(e protocol.BrowserDownloadProgress) {
	download := Download{GUID: e.GUID, ReceivedBytes: e.ReceivedBytes, TotalBytes: e.TotalBytes, State: e.State, FilePath: e.FilePath}
	notify, followed := d.listeners.Load(download.GUID)
	if download.State != InProgress {
		d.listeners.Delete(download.GUID)
	}
	if followed {
		notify.(func(Download))(download)
	}
}

// abandonDownloads reports those under way as cancelled. A browser that exits reports nothing, and leaves their partial files.
func (d *downloads) abandonDownloads() {
	for guid := range d.listeners.Range {
		if notify, followed := d.listeners.LoadAndDelete(guid); followed {
			notify.(func(Download))(Download{GUID: guid.(string), State: Cancelled})
		}
	}
}
