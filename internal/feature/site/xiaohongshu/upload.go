package xiaohongshu

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/network"
)

// heartbeat keeps alive the clients whose time-out starts again with each report of progress.
const heartbeat = 10 * time.Second

// openForm asks for the tab in the address, since a click on one is unreliable, and clicks only if that is ignored.
func (f *form) openForm(ctx context.Context) error {
	kind, label := "image", textImageTab
	if f.isVideo {
		kind, label = "video", textVideoTab
	}
	if !f.schedule.IsZero() {
		if err := f.driver.Emulator.SetTimeZone(ctx, siteZoneName); err != nil {
			return err
		}
	}
	if err := f.open(ctx, f.creator(pathPublish+"?source=official&from=homepage&target="+kind)); err != nil {
		return err
	}
	v, err := f.await(ctx, "open the publish form", dataTimeout, []string{selUploadArea, selFirstUpload}, func(v *view) (bool, error) {
		return v.shows(selUploadArea) && len(v.Found[selFirstUpload]) > 0, nil
	})
	if err != nil || f.fileInput(v, selFirstUpload) != nil {
		return err
	}
	step := "choose the tab " + label
	return f.withOverlaysClosed(ctx, step, func() error { return f.clickText(ctx, step, selCreatorTab, label) })
}

// fileInput is the match that takes the draft's kind of file, or nil.
func (f *form) fileInput(v *view, selector string) *element {
	for _, input := range v.Found[selector] {
		accept := strings.ToLower(input.Attributes["accept"])
		if f.isVideo && containsAny(accept, "mp4", "video/") || !f.isVideo && containsAny(accept, "jpg", "png", "image/") {
			return &input
		}
	}
	return nil
}

// upload gives the files one at a time, which keeps their order, and waits until all have arrived.
func (f *form) upload(ctx context.Context) error {
	f.uploadsBegan = f.watcher.Mark()
	for i, file := range f.files {
		step, selector := fmt.Sprintf("upload file %d of %d", i+1, len(f.files)), selFileInput
		if i == 0 {
			selector = selFirstUpload
		}
		hasInput := func(v *view) (bool, error) { return f.fileInput(v, selector) != nil, nil }
		v, err := f.await(ctx, step, f.timeout, []string{selector}, hasInput)
		if err != nil {
			return err
		}
		input := nth(selector, f.fileInput(v, selector))
		give := func(ctx context.Context, a *action.Action) error { return a.Upload(ctx, input, []string{file.Path}) }
		if err := f.act(ctx, step, give); err != nil {
			return err
		}
		_, err = f.await(ctx, step, dataTimeout, []string{selImagePreview, selVideoPreview, selTitle}, func(v *view) (bool, error) {
			return len(v.Found[selImagePreview]) > i || f.isVideo && (v.shows(selVideoPreview) || v.shows(selTitle)), f.uploadFailure(v)
		})
		if err != nil {
			return err
		}
	}
	return f.awaitUploads(ctx)
}

func (f *form) awaitUploads(ctx context.Context) error {
	began, reported := time.Now(), time.Now()
	selectors := []string{selImagePreview, selVideoPreview, selPublishHost, selPublishButton}
	_, err := f.await(ctx, "wait for the uploads", publishTimeout, selectors, func(v *view) (bool, error) {
		if time.Since(reported) > heartbeat {
			reported = time.Now()
			f.report(fmt.Sprintf("still uploading, after %s", time.Since(began).Round(time.Second)))
		}
		if err := f.uploadFailure(v); err != nil {
			return false, err
		}
		return f.hasUploaded(v), nil
	})
	return err
}

func (f *form) hasUploaded(v *view) bool {
	if slices.ContainsFunc(f.transfers(), func(call network.Watched) bool { return !call.Ended }) {
		return false
	}
	if !f.isVideo {
		// A preview comes before its upload has ended. If this is wrong too, the page says so when the button is pressed.
		isUploading := func(preview element) bool { return strings.Contains(preview.Text, textUploading) }
		return !slices.ContainsFunc(v.Found[selImagePreview], isUploading)
	}
	enabled := func(button element) bool {
		_, disabled := button.Attributes["disabled"]
		return !disabled && button.Attributes["submit-disabled"] != "true"
	}
	canPublish := v.choose(selPublishHost, enabled) != nil || v.choose(selPublishButton, enabled) != nil
	return canPublish || strings.Contains(v.text(selVideoPreview), textUploaded)
}

// transfers are the requests that carry files.
func (f *form) transfers() []network.Watched {
	return slices.DeleteFunc(f.watcher.Since(f.uploadsBegan), func(call network.Watched) bool { return call.Method != http.MethodPut })
}

// uploadFailure matters because the page would publish the note without the file.
func (f *form) uploadFailure(v *view) error {
	said := slices.Clone(v.Toasts)
	for _, preview := range slices.Concat(v.Found[selImagePreview], v.Found[selVideoPreview]) {
		said = append(said, preview.Text)
	}
	if slices.ContainsFunc(f.transfers(), func(call network.Watched) bool { return call.Status == http.StatusUnauthorized }) {
		return errLeftForm
	}
	if at := slices.IndexFunc(said, func(text string) bool { return strings.Contains(text, textFailed) }); at >= 0 {
		return errcode.Errorf(errcode.PlatformError, "a file did not upload, and the page says %s", quote(said[at]))
	}
	return nil
}
