package browser

import (
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
)

// downloads passes the progress of each download to the owner that claimed it.
type downloads struct{ hearers sync.Map }

// offerDownload asks an owner whether a Browser.downloadWillBegin is about one of its frames.
func offerDownload(owner Owner, began protocol.BrowserDownloadWillBegin) func(Download) {
	download := Download{GUID: began.GUID, URL: began.URL, SuggestedFilename: began.SuggestedFilename, State: InProgress}
	return owner.Downloading(began.FrameID, download)
}

func (d *downloads) follow(began protocol.BrowserDownloadWillBegin, hear func(Download)) {
	d.hearers.Store(began.GUID, hear)
}

func (d *downloads) progress(e protocol.BrowserDownloadProgress) {
	download := Download{GUID: e.GUID, ReceivedBytes: e.ReceivedBytes, TotalBytes: e.TotalBytes, State: e.State, FilePath: e.FilePath}
	hear, followed := d.hearers.Load(download.GUID)
	if download.State != InProgress {
		d.hearers.Delete(download.GUID)
	}
	if followed {
		hear.(func(Download))(download)
	}
}

// abandonDownloads reports those under way as cancelled. A browser that exits reports nothing, and leaves their partial files.
func (d *downloads) abandonDownloads() {
	for guid := range d.hearers.Range {
		if hear, followed := d.hearers.LoadAndDelete(guid); followed {
			hear.(func(Download))(Download{GUID: guid.(string), State: Cancelled})
		}
	}
}
