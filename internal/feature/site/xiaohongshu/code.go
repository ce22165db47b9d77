package xiaohongshu

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/feature/site/qr"
)

// A Code is what the login page shows: a code to scan, or who has signed in.
type Code struct {
	Status
	// Second is set for the code with which the site checks a new device.
	Second    bool   `json:"second_code,omitempty"`
	ExpiresIn int    `json:"expires_in_sec,omitempty"`
	Warning   string `json:"warning,omitempty"`
	// File holds the picture, at the command line.
	File string `json:"file,omitempty"`

	picture command.Image
}

// Images implements command.Imager.
func (c Code) Images() []command.Image {
	if c.picture.Data == nil {
		return nil
	}
	return []command.Image{c.picture}
}

// Print implements command.Printer.
func (c Code) Print() string {
	if c.LoggedIn {
		return "signed in as " + quote(c.Nickname)
	}
	return strings.TrimSpace(fmt.Sprintf("%s\n\n%s\n\n%s.\nIt is also in %s", c.Warning, qr.Draw(c.picture.Data), c.Note, c.File))
}

// codeIn prefers the second code, since the first stays in the page behind it.
func (t *tab) codeIn(ctx context.Context, v *view) (Code, error) {
	status, err := t.status(v)
	code := Code{Status: status}
	if err != nil || code.LoggedIn {
		return code, err
	}
	selector := selLoginCode
	code.Second = v.shows(selSecondCode)
	if code.Second {
		selector = selSecondCode
	}
	for _, img := range v.visible(selector) {
		if header, encoded, _ := strings.Cut(img.Attributes["src"], ","); strings.HasPrefix(header, "data:") {
			code.picture.Data, _ = base64.StdEncoding.DecodeString(encoded) // judged by its type below
		}
		code.picture.MIME = http.DetectContentType(code.picture.Data)
		if img.Attributes["src"] != "" && !strings.HasPrefix(code.picture.MIME, "image/") {
			options := media.ScreenshotOptions{Target: nth(selector, &img), Format: "png", ForModel: true}
			shot, err := t.driver.Camera.Screenshot(ctx, options)
			code.picture = command.Image{MIME: "image/png", Data: shot.Data}
			return code, err
		}
	}
	return code, nil
}

// currentCode reads the page that waits for a scan. It fails if that has nothing to offer.
func currentCode(ctx context.Context, op *site.Operation, lease *site.Lease) (code Code, err error) {
	err = lease.Use(ctx, func(leased *driver.Tab) error {
		t := &tab{driver: leased, journal: op.Account().Journal}
		v, err := t.readView(ctx, selLoginCode, selSecondCode)
		if err == nil {
			code, err = t.codeIn(ctx, v)
		}
		return err
	})
	if code.LoggedIn {
		lease.Release() // so that it is saved before it is reported
	} else if err == nil && code.picture.Data == nil {
		err = missing("get the login code")
	}
	return code, err
}

// deliver adds what the caller needs to get the code scanned.
func (c Code) deliver(op *site.Operation, lease *site.Lease) (Code, error) {
	if c.LoggedIn {
		return c, nil
	}
	c.Warning, c.ExpiresIn = warning, max(int(time.Until(lease.Began.Add(scanTimeout)).Seconds()), 1)
	c.Note = "Scan this with the Xiaohongshu app"
	if c.Second {
		c.Note, c.ExpiresIn = "The site checks a new device: scan this second code too", min(c.ExpiresIn, 60)
	}
	c.Note = op.Word(fmt.Sprintf("%s, and then confirm with %s. If the site asks for an SMS code, use %s",
		c.Note, mention("status"), mention("window")))
	if op.Client.Front != command.CLI {
		return c, nil
	}
	c.File = filepath.Join(op.Settings().Downloads, op.Account().Profile+"-login."+strings.TrimPrefix(c.picture.MIME, "image/"))
	return c, store.WriteFile(c.File, c.picture.Data)
}
