package xiaohongshu

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver"
	"github.com/deckhand/deckhand/internal/driver/media"
	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/feature/site/mediafile"
)

const (
	publishTimeout   = 5 * time.Minute
	submitTimeout    = 30 * time.Second
	noteDedupeWindow = 24 * time.Hour
)

// Published is a note that the site has accepted, a draft, or a dry run.
type Published struct {
	// Status is published, scheduled, draft or dry_run.
	Status     string   `json:"status"`
	NoteID     string   `json:"note_id,omitempty"`
	DraftID    string   `json:"draft_id,omitempty"`
	Title      string   `json:"title"`
	Tags       []string `json:"tags,omitempty"`
	Visibility string   `json:"visibility"`
	ScheduleAt string   `json:"schedule_at,omitempty"`
	Original   bool     `json:"is_original,omitempty"`
	AI         bool     `json:"ai_generated,omitempty"`
	// Repeated is set if an earlier call published it.
	Repeated bool   `json:"repeated,omitempty"`
	Note     string `json:"note,omitempty"`
	// Screenshot is the file that holds a dry run's picture, at the command line.
	Screenshot string `json:"screenshot,omitempty"`

	images []command.Image
}

// Images implements command.Imager.
func (p Published) Images() []command.Image { return p.images }

func (d *draft) result(id, note string) Published {
	status := "published"
	if !d.schedule.IsZero() {
		status = "scheduled"
	}
	return Published{
		Status: status, NoteID: id, Title: d.title, Tags: d.tags, Visibility: visibilityChoice().english(d.visibility),
		ScheduleAt: d.scheduledFor(), Original: d.original, AI: d.ai, Note: note,
	}
}

func (d *draft) repeated(id string, earlier *site.Entry) Published {
	result := d.result(id, alreadySent(earlier))
	result.Repeated = true
	return result
}

func (s *service) publishCommands() []site.Command {
	spec := func(kind, args, summary, example string) site.Spec {
		return site.Spec{Spec: command.Spec{
			Name: "publish-" + kind, Tool: "publish_" + kind, Route: "POST /publish/" + kind, Args: args,
			Effect: command.Write, Timeout: publishTimeout,
			Summary:  summary + " Repeating a call never publishes twice.",
			Details:  "Nothing is submitted unless the form reads back as it was asked for. The same note is sent once in 24 hours.",
			Examples: []string{example},
		}}
	}
	return []site.Command{
		site.Define(spec("image", "title content images...", "Publish a Xiaohongshu note with images.",
			"xhs publish-image '周末咖啡' '三家小店' a.jpg b.png --tag 咖啡 --dry-run"),
			func(ctx context.Context, op *site.Operation, p imageParams) (Published, error) {
				return s.publish(ctx, op, p.draft)
			}),
		site.Define(spec("video", "title content video", "Publish a Xiaohongshu note with a video.",
			"xhs publish-video '露营一天' '从日出到篝火' day.mp4 --visibility private"),
			func(ctx context.Context, op *site.Operation, p videoParams) (Published, error) {
				return s.publish(ctx, op, p.draft)
			}),
	}
}

func (s *service) publish(ctx context.Context, op *site.Operation, drafted func() (*draft, error)) (Published, error) {
	d, err := drafted()
	if err != nil {
		return Published{}, err
	}
	workspace := &mediafile.Workspace{Access: filesOf(op)}
	defer workspace.Clear()
	if err := d.gather(ctx, op, workspace); err != nil {
		return Published{}, err
	}
	purpose := site.ToWrite
	earlier, err := d.earlier(op, d.key())
	switch {
	case err != nil:
		return Published{}, err
	case d.dryRun, d.saves:
		purpose = site.ToRead
	case earlier != nil && earlier.Accepted:
		return d.repeated(earlier.ID, earlier), nil
	case earlier != nil:
		return visit(ctx, s, op, site.ToRead, func(ctx context.Context, t *tab) (Published, error) {
			id, err := t.recoverNote(ctx, d, *earlier, "an earlier call submitted it and got no answer")
			return d.repeated(id, earlier), err
		})
	}
	// Only now, so that a late repeat is still recognised.
	if err := d.checkSchedule(); err != nil {
		return Published{}, errcode.Invalid("Invalid parameters: %v", err)
	}
	return visit(ctx, s, op, purpose, func(ctx context.Context, t *tab) (Published, error) {
		f, began := &form{tab: t, draft: d}, time.Now()
		if err := f.prepare(ctx); err != nil {
			return Published{}, notPublished(err)
		}
		if d.dryRun {
			return f.picture(ctx)
		}
		if d.saves {
			return f.save(ctx, began)
		}
		return f.publish(ctx)
	})
}

func filesOf(op *site.Operation) files.Access {
	return files.Access{Home: op.Account().Home(), Client: op.Client}
}

// gather checks every file before a page is opened.
func (d *draft) gather(ctx context.Context, op *site.Operation, workspace *mediafile.Workspace) error {
	ctx, cancel := context.WithTimeout(ctx, publishTimeout)
	defer cancel()
	for i, source := range d.sources {
		op.Report(command.Progress{Message: fmt.Sprintf("checking file %d of %d", i+1, len(d.sources))})
		file, err := workspace.Get(ctx, source, d.rule())
		if err != nil {
			return fmt.Errorf("file %d: %w", i+1, err)
		}
		d.files = append(d.files, file)
	}
	return nil
}

func notPublished(err error) error {
	failure := errcode.From(err)
	failure.Message += ". Nothing was published"
	return failure
}

func (f *form) picture(ctx context.Context) (Published, error) {
	result := f.result("", "the form was filled and read back, and nothing was published")
	result.Status = "dry_run"
	// The form scrolls in a pane of its own, so only a tall window shows all of it.
	screen := driver.Screen{Width: 1280, Height: 1400}
	err := f.driver.Emulator.Set(ctx, driver.Emulation{Screen: screen, UserAgent: f.op.Settings().UserAgent})
	if err != nil {
		return result, err
	}
	shot, err := f.driver.Camera.Screenshot(ctx, media.ScreenshotOptions{Format: "png", ForModel: true})
	result.images = []command.Image{{MIME: "image/png", Data: shot.Data}}
	if err == nil && f.op.Client.Front == command.CLI {
		result.Screenshot, err = filesOf(f.op).SaveAsNew("xhs-dry-run.png", shot.Data)
	}
	return result, err
}

func (f *form) publish(ctx context.Context) (Published, error) {
	f.report("submitting")
	f.guard = nil // leaving the form is now to be expected
	d, entry, err := f.submitOnce(ctx, f.key(), noteDedupeWindow, func() (delivery, error) { return f.press(ctx) })
	if err != nil {
		return Published{}, notPublished(err)
	}
	var data struct{ ID string }
	_ = json.Unmarshal(d.Data, &data) // without an id, the note manager is read below
	if d.accepted() && data.ID != "" {
		f.warnIf(f.journal.Accept(entry, data.ID))
		return f.result(data.ID, ""), nil
	}
	why := d.unknownReason()
	if d.last != nil && len(d.last.Toasts) > 0 {
		why += "; the page said " + quote(d.last.Toasts[len(d.last.Toasts)-1])
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), submitTimeout)
	defer cancel()
	id, err := f.recoverNote(ctx, f.draft, entry, why)
	if d.accepted() { // but with no id
		f.warnIf(f.journal.Accept(entry, id))
		return f.result(id, ""), nil
	}
	return f.result(id, "the site's answer was lost, but its note manager shows one new note with this title and time"), err
}

// press presses again only when the page has said that it is still uploading, and has sent nothing.
func (f *form) press(ctx context.Context) (delivery, error) {
	const betweenPresses = 3 * time.Second
	for mark := f.watcher.Mark(); ; {
		before, err := f.check(ctx, "submit")
		if err != nil {
			return delivery{}, err
		}
		said := ""
		d, err := f.submit(ctx, write{
			what: "the note", step: "press the publish button", button: selPublishButton,
			calls: []string{apiPublish}, timeout: submitTimeout,
			declines: func(v *view) bool {
				if !v.isAt(pathPublish) {
					return true
				}
				toasts := slices.Clone(v.Toasts[min(len(before.Toasts), len(v.Toasts)):])
				isSuccess := func(toast string) bool { return strings.Contains(toast, textSucceeded) }
				said = strings.Join(slices.DeleteFunc(toasts, isSuccess), " ")
				return said != "" && !f.isWriting(mark)
			},
		})
		switch {
		case err != nil || d.request != nil || said == "" || f.isWriting(mark):
			return d, err
		case !strings.Contains(said, textUploading):
			return d, errcode.Errorf(errcode.PlatformError, "the page refused to send the note, saying %s", quote(said))
		}
		f.report("the site is still uploading")
		if err := clock.Sleep(ctx, betweenPresses); err != nil {
			return d, atStep("wait for the uploads", err)
		}
		if late := f.sent(mark, apiPublish); late != nil {
			return delivery{request: late}, nil
		}
	}
}
