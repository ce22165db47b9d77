package xiaohongshu

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/deckhand/deckhand/internal/feature/site"
	"github.com/deckhand/deckhand/internal/feature/site/mediafile"
)

// The site's limits.
const (
	maxTitleLength  = 20
	maxBodyLength   = 1000
	maxTags         = 10
	maxImages       = 18
	minScheduleLead = time.Hour
	maxScheduleLead = 14 * 24 * time.Hour
	imageMegabytes  = 20
	videoMegabytes  = 500
)

// The form takes a time with no zone. With the page in this one, the site's zone and the browser's agree.
const (
	siteZoneName = "Asia/Shanghai"
	formTime     = "2006-01-02 15:04"
)

func siteZone() *time.Location { return time.FixedZone("", 8*60*60) }

type draftText struct {
	Title   string `json:"title" is:"required" hint:"at most 20 characters; ASCII counts half" help:"at most 20 characters, of which an ASCII one counts half and most emoji two"`
	Content string `json:"content" is:"required" hint:"at most 1000 characters, with the tags" help:"the body: at most 1000 characters, with the tags"`
}

type draftOptions struct {
	Tags       []string `json:"tags" alias:"tag" hint:"at most 10 topics" help:"at most 10 topics, each of which the site must suggest by exactly that name; repeat the flag for each"`
	ScheduleAt string   `json:"schedule_at" hint:"RFC 3339, 1 hour to 14 days ahead" help:"when the note goes out, to the minute: RFC 3339, from 1 hour to 14 days ahead"`
	Visibility string   `json:"visibility" hint:"public|private|friends" help:"public (公开可见), private (仅自己可见) or friends (仅互关好友可见)"`
	AI         bool     `json:"ai_generated" hint:"declare AI-made content" help:"set the site's declaration that the note holds AI-made content"`
	DryRun     bool     `json:"dry_run" hint:"fill the form and show it; publish nothing" help:"upload, fill the form and return a screenshot, but publish nothing"`
	Draft      bool     `json:"draft" alias:"save_draft" hint:"save it as a draft in this browser; publish nothing" help:"save it as a draft, which the site keeps in this browser alone"`
	repetition
}

type imageParams struct {
	draftText
	Images   []string `json:"images" alias:"image" is:"required" hint:"1 to 18 paths or URLs" help:"1 to 18 paths or URLs: JPEG, PNG or WebP, at most 20 MB each"`
	Original bool     `json:"is_original" alias:"original" help:"declare the note original"`
	draftOptions
}

type videoParams struct {
	draftText
	Video string `json:"video" is:"required" hint:"a path or URL" help:"a path or URL: MP4 or MOV, at most 500 MB"`
	draftOptions
}

func (p imageParams) draft() (*draft, error) {
	if len(p.Images) == 0 || len(p.Images) > maxImages {
		return nil, fmt.Errorf("a note takes 1 to %d images, and %d were given", maxImages, len(p.Images))
	}
	return newDraft(draft{sources: p.Images, original: p.Original}, p.draftText, p.draftOptions)
}

func (p videoParams) draft() (*draft, error) {
	return newDraft(draft{sources: []string{p.Video}, isVideo: true}, p.draftText, p.draftOptions)
}

func (p imageParams) Validate() error {
	_, err := p.draft()
	return err
}

func (p videoParams) Validate() error {
	_, err := p.draft()
	return err
}

// A draft is a note that is within every limit.
type draft struct {
	title, content    string
	tags              []string
	visibility        string    // the site's label
	schedule          time.Time // zero for at once
	isVideo, original bool
	ai, dryRun, saves bool
	sources           []string
	files             []mediafile.File
	repetition
}

func newDraft(d draft, text draftText, options draftOptions) (_ *draft, err error) {
	d.title, d.content = plainText(text.Title), plainText(text.Content)
	d.ai, d.dryRun, d.repetition = options.AI, options.DryRun, options.repetition
	d.saves = options.Draft
	if d.saves && d.dryRun {
		return nil, errors.New("give draft or dry_run, not both")
	}
	d.tags, err = parseTags(options.Tags)
	if err != nil {
		return nil, err
	}
	d.visibility, err = visibilityChoice().pick(options.Visibility)
	if err != nil {
		return nil, err
	}
	if options.ScheduleAt != "" {
		at, err := time.Parse(time.RFC3339, options.ScheduleAt)
		if err != nil {
			return nil, fmt.Errorf("schedule_at must be RFC 3339, with its zone, such as 2030-01-31T18:30:00+08:00; got %.40q",
				options.ScheduleAt)
		}
		d.schedule = at.Truncate(time.Minute).In(siteZone())
	}
	return &d, d.checkText()
}

func parseTags(given []string) (tags []string, err error) {
	for _, text := range given {
		tag := topicName(strings.TrimSpace(text))
		if tag == "" || strings.ContainsFunc(tag, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '#' }) {
			return nil, fmt.Errorf("the tag %.40q is no topic: give each as one word, with no space or # in it", text)
		}
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if len(tags) > maxTags {
		return nil, fmt.Errorf("a note takes at most %d tags, and %d were given", maxTags, len(tags))
	}
	return tags, nil
}

func (d *draft) checkText() error {
	body := length(d.content)
	for _, tag := range d.tags {
		body += length(" #" + tag)
	}
	switch {
	case d.title == "":
		return errors.New("title is empty")
	case strings.ContainsAny(d.title, "\n\t"):
		return errors.New("title must be one line, with no tab")
	case titleLength(d.title) > maxTitleLength:
		return fmt.Errorf("title counts %d characters, and the limit is %d (an ASCII one counts half, most emoji two); shorten it",
			titleLength(d.title), maxTitleLength)
	case body > maxBodyLength:
		return fmt.Errorf("content and tags count %d characters, and the limit is %d (most emoji count two); shorten them",
			body, maxBodyLength)
	}
	if err := checkCharacters("title", d.title); err != nil {
		return err
	}
	return checkCharacters("content", d.content)
}

// checkSchedule is apart from the other checks, because its answer changes as time passes.
func (d *draft) checkSchedule() error {
	if lead := time.Until(d.schedule); !d.schedule.IsZero() && (lead < minScheduleLead || lead > maxScheduleLead) {
		return fmt.Errorf("schedule_at must be from 1 hour to 14 days ahead, but is %s ahead", lead.Truncate(time.Second))
	}
	return nil
}

func (d *draft) rule() mediafile.Rule {
	if d.isVideo {
		return mediafile.Rule{Formats: []mediafile.Format{mediafile.MP4, mediafile.MOV}, Megabytes: videoMegabytes}
	}
	return mediafile.Rule{Formats: []mediafile.Format{mediafile.JPEG, mediafile.PNG, mediafile.WebP}, Megabytes: imageMegabytes}
}

// key goes by the files' content, wherever they came from.
func (d *draft) key() string {
	parts := []string{
		"note", d.title, d.content, strings.Join(d.tags, " "), d.visibility, d.scheduledFor(),
		strconv.FormatBool(d.original), strconv.FormatBool(d.ai),
	}
	for _, file := range d.files {
		parts = append(parts, file.Digest)
	}
	return site.Key(parts...)
}

func (d *draft) scheduledFor() string {
	if d.schedule.IsZero() {
		return ""
	}
	return d.schedule.Format(time.RFC3339)
}
