package browser

import (
	"sync"

	"github.com/deckhand/deckhand/internal/driver/cdp"
)

// downloads passes the progress of each download to the owner that claimed it.
type downloads struct{ hearers sync.Map }

// offerDownload asks an owner whether a Browser.downloadWillBegin is about one of its frames.
func offerDownload(owner Owner, began cdp.Event) func(Download) {
	download := cdp.ParamsOf[Download](began)
	download.State = InProgress
	return owner.Downloading(cdp.ParamsOf[struct{ FrameID string }](began).FrameID, download)
}

func (d *downloads) follow(began cdp.Event, hear func(Download)) {
	d.hearers.Store(cdp.ParamsOf[Download](began).GUID, hear)
}

func (d *downloads) progress(event cdp.Event) {
	download := cdp.ParamsOf[Download](event)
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
