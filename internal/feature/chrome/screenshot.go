package chrome

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/driver/media"
)

const defaultQuality = 70

type screenshotParams struct {
	Name        string `json:"name" help:"what the file's name begins with"`
	Selector    string `json:"selector" alias:"elementSelector" help:"picture only this element"`
	FullPage    bool   `json:"fullPage" help:"the whole page, not only the viewport"`
	StoreBase64 bool   `json:"storeBase64" hint:"true to see it" help:"answer with the picture"`
	SavePNG     *bool  `json:"savePng" help:"save it in the downloads folder; true unless storeBase64 is"`
	Width       int    `json:"width" min:"16" max:"10000" help:"scale the picture to fit this width"`
	Height      int    `json:"height" min:"16" max:"10000" help:"and this height"`
	Format      string `json:"format" is:"unlisted" enum:"png,jpeg" help:"png for a file, and jpeg in a reply, by default"`
	Quality     int    `json:"quality" is:"unlisted" min:"1" max:"100" help:"of a JPEG; 70 by default"`
	tabSelector
	backgroundParam
}

func (j *job) screenshot(ctx context.Context, p screenshotParams) (done result, err error) {
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	target, err := j.target(element{selection: selection{Selector: p.Selector}})
	options := media.ScreenshotOptions{Target: target, FullPage: p.FullPage, Quality: p.Quality}
	saves := *cmp.Or(p.SavePNG, new(!p.StoreBase64))
	done = succeeded()
	if err == nil && (p.StoreBase64 || !saves) {
		shown := options
		shown.Format, shown.InCSSPixels = cmp.Or(p.Format, "jpeg"), true
		done, err = j.picture(ctx, shown, p.Width, p.Height)
	}
	if err != nil || !saves {
		return done, err
	}
	options.Format = cmp.Or(p.Format, "png")
	shot, err := j.takeScreenshot(ctx, options, p.Width, p.Height)
	if err != nil {
		return result{}, err
	}
	name := cmp.Or(p.Name, "screenshot")
	saved, err := j.save(name, options.Format, shot.Data)
	return done.with("tabId", j.tab.ID, "url", j.tab.shownURL(), "name", name, "base64", nil, "fileSaved", true).with(saved...), err
}

// save writes a new file in the downloads folder, and returns the members that describe it.
func (j *job) save(name, extension string, data []byte) ([]any, error) {
	path, err := j.files().SaveAsNew(textfmt.Shorten(strings.TrimSuffix(name, "."+extension), 60)+"."+extension, data)
	j.call.Audit("saved", path)
	return []any{"downloadId", nil, "filename", filepath.Base(path), "fullPath", path}, err
}

// takeScreenshot fits the picture into the width and the height that are given.
func (j *job) takeScreenshot(ctx context.Context, options media.ScreenshotOptions, width, height int) (media.Screenshot, error) {
	options.Timeout, options.Quality = j.turn.Timeout(nil), cmp.Or(options.Quality, defaultQuality)
	shot, err := j.page.Camera.Screenshot(ctx, options)
	if err == nil && width+height > 0 {
		fit := min(float64(cmp.Or(width, math.MaxInt32))/float64(shot.Width), float64(cmp.Or(height, math.MaxInt32))/float64(shot.Height))
		options.Magnify = min(shot.Scale*fit, 4)
		shot, err = j.page.Camera.Screenshot(ctx, options)
	}
	if shot.Cut > 0 {
		j.call.Note("the picture leaves out the last " + textfmt.Count(shot.Cut, "pixel") + " of the page")
	}
	return shot, err
}

// picture answers with an image block, which models see, and with the same in base64, which mcp-chrome's callers read.
func (j *job) picture(ctx context.Context, options media.ScreenshotOptions, width, height int) (result, error) {
	options.ForModel = true
	shot, err := j.takeScreenshot(ctx, options, width, height)
	if err != nil {
		return result{}, err
	}
	if options.Target.IsZero() && !options.FullPage && options.Region == nil {
		j.state.pictureScale = map[int]float64{j.tab.ID: shot.Scale}
	}
	image := command.Image{MIME: "image/" + options.Format, Data: shot.Data}
	done := succeeded("width", shot.Width, "height", shot.Height, "mimeType", image.MIME, "base64Data", shot.Data)
	done.images = []command.Image{image}
	return done, nil
}
