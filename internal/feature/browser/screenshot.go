package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/feature/browser/document"
	"github.com/deckhand/deckhand/internal/session"
)

const (
	defaultQuality = 80
	// pageSide is the pixels along a PDF page's longer side, which is about 135 dpi on A4.
	pageSide = 1568
)

type screenshotParams struct {
	targetParams
	FullPage  bool   `json:"fullPage" help:"the whole page, not only the viewport"`
	Highlight bool   `json:"highlight" hint:"draw the numbers" help:"draw each control's number on it"`
	Name      string `json:"name" help:"keep it as the resource screenshot://NAME"`
	Width     int    `json:"width" min:"50" max:"10000" help:"resize the viewport first, for good"`
	Height    int    `json:"height" min:"50" max:"10000" help:"with width"`
	Type      string `json:"type" is:"unlisted" enum:"png,jpeg" help:"png by default, or what the output's name ends in"`
	Quality   int    `json:"quality" is:"unlisted" min:"1" max:"100" help:"of a JPEG; 80 by default"`
	File      string `json:"file" is:"unlisted" help:"show pages of a PDF: a download's name, or a path"`
	Pages     string `json:"pages" is:"unlisted" help:"of that PDF, or of the one in the tab, such as 3 or 2-4; the first by default"`
	files.Destination
}

func (p screenshotParams) Validate() error {
	if p.FullPage && !p.target().IsZero() {
		return errors.New("give a target or fullPage, not both")
	}
	if p.showsPDF() && (p.FullPage || p.Highlight || p.Width+p.Height > 0 || !p.target().IsZero()) {
		return errors.New("a PDF's page is shown whole, so give no target, fullPage, highlight, width or height")
	}
	return nil
}

func (p screenshotParams) showsPDF() bool { return p.File != "" || p.Pages != "" }

func (p screenshotParams) Scope(declared command.Scope) command.Scope {
	return fileParams{File: p.File}.Scope(declared)
}

func (p screenshotParams) format() string {
	if extension := strings.ToLower(filepath.Ext(p.Output)); extension == ".jpg" || extension == ".jpeg" {
		return cmp.Or(p.Type, "jpeg")
	}
	return cmp.Or(p.Type, "png")
}

type imageResult struct {
	command.Told
	images []command.Image
}

func (p imageResult) Images() []command.Image { return p.images }

func screenshotCommands(docs documents) []*command.Command {
	return []*command.Command{command.Define(command.Spec{
		Name: "screenshot", Tool: "browser_screenshot", Args: "[output]", Scope: command.Page,
		Summary: "Take a screenshot.",
		Details: "An agent gets an image of at most 2,000 pixels a side. " +
			"At the command line it goes to a file, by default in the downloads folder, " +
			"or with --json and no file, into the data as base64.",
		Examples: []string{"screenshot --output page.png --full-page", "screenshot --selector '#chart'", "screenshot --highlight",
			"screenshot --file scan.pdf --pages 2"},
	}, func(ctx context.Context, call *command.Call, p screenshotParams) (imageResult, error) {
		if p.showsPDF() {
			return docs.showPages(ctx, call, p)
		}
		return screenshot(ctx, call, docs.access(call), p)
	})}
}

func screenshot(ctx context.Context, call *command.Call, access files.Access, p screenshotParams) (imageResult, error) {
	turn, format := session.Of(call), p.format()
	if err := resize(ctx, turn, p.Width, p.Height); err != nil {
		return imageResult{}, err
	}
	shot, err := turn.Page.Camera.Screenshot(ctx, media.ScreenshotOptions{
		Target: p.target(), Timeout: turn.Timeout(nil), FullPage: p.FullPage, Highlight: p.Highlight,
		Format: format, Quality: cmp.Or(p.Quality, defaultQuality), ForModel: !call.Client.Person && p.Output == "",
	})
	if err != nil {
		return imageResult{}, err
	}
	return deliver(call, access, p, command.Image{MIME: "image/" + format, Data: shot.Data}, describeScreenshot(shot))
}

// deliver gives a picture to an agent, or saves it.
func deliver(call *command.Call, access files.Access, p screenshotParams, image command.Image, text string) (_ imageResult, err error) {
	if p.Name != "" {
		session.Of(call).Screenshots.Keep(session.Screenshot{Name: p.Name, Image: image})
	}
	format, size, path := p.format(), len(image.Data), ""
	switch {
	case p.Output != "":
		path, err = access.Save(p.Output, image.Data, p.Overwrite)
	case !call.Client.Person:
		return imageResult{command.Tell(text, "format", format, "size", size), []command.Image{image}}, nil
	case call.AsksForData():
		return imageResult{Told: command.Tell(text, "data", image.Data, "format", format, "size", size)}, nil
	default:
		path, err = access.SaveAsNew("screenshot."+format, image.Data)
	}
	return imageResult{Told: command.Tell(text+", saved to "+textfmt.QuotePath(path), "output", path, "format", format, "size", size)}, err
}

func (d documents) showPages(ctx context.Context, call *command.Call, p screenshotParams) (all imageResult, err error) {
	request := document.Request{Pages: p.Pages, Side: pageSide}
	if p.format() == "jpeg" {
		request.Quality = cmp.Or(p.Quality, defaultQuality)
	}
	doc, err := d.readFileOrTab(ctx, call, p.File, request)
	if err != nil {
		return all, err
	}
	if len(doc.Pages) > 1 && (p.Output != "" || p.Name != "" || call.AsksForData()) {
		return all, errcode.Invalid("output, name and --json each take one picture, so ask for one page")
	}
	for _, page := range doc.Pages {
		image := command.Image{MIME: "image/" + p.format(), Data: page.Picture}
		one, err := deliver(call, d.access(call), p, image, fmt.Sprintf("page %d of %d", page.Number, doc.PageCount))
		if err != nil {
			return all, err
		}
		all = imageResult{command.Told{Words: strings.TrimSpace(all.Words + "\n" + one.Words), Members: one.Members},
			append(all.images, one.images...)}
	}
	return all, nil
}

func describeScreenshot(shot media.Screenshot) string {
	text := fmt.Sprintf("screenshot %dx%d", shot.Width, shot.Height)
	if shot.Scale != 1 {
		text += fmt.Sprintf(", at %.2g times the page's size", shot.Scale)
	}
	if shot.Cut > 0 {
		text += fmt.Sprintf(", without the last %d px; scroll there, or give output, a file", shot.Cut)
	}
	return text
}

func resize(ctx context.Context, turn *session.Turn, width, height int) error {
	if width == 0 && height == 0 {
		return nil
	}
	nowWidth, nowHeight, err := turn.Page.ViewportSize(ctx)
	if err == nil {
		_, err = turn.Emulate(ctx, func(now *driver.Emulation, _ driver.Emulation) {
			now.Screen.Width, now.Screen.Height = cmp.Or(width, int(nowWidth)), cmp.Or(height, int(nowHeight))
		})
	}
	return err
}
