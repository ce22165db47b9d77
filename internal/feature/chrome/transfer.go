package chrome

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/driver/action"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/feature/site/mediafile"
	"github.com/deckhand/deckhand/internal/reply/paging"
)

// maxMegabytes is for what must pass through memory. An upload by its path has no limit.
const maxMegabytes = 50

// forbiddenHeaders are those that fetch drops silently.
const forbiddenHeaders = `(?i)^(accept-charset|accept-encoding|connection|content-length|cookie|date|dnt|` +
	`host|keep-alive|origin|referer|user-agent|via|(sec|proxy)-.*)$`

// source is where a file's content comes from.
type source struct {
	FilePath   string `json:"filePath" help:"a file under the client's roots"`
	FileURL    string `json:"fileUrl" help:"an http or https address to download, without the browser's cookies"`
	Base64Data string `json:"base64Data" is:"private" help:"the content"`
}

func (s source) Validate() error {
	if len(slices.DeleteFunc([]string{s.FilePath, s.FileURL, s.Base64Data}, func(given string) bool { return given == "" })) != 1 {
		return errors.New("give one of filePath, fileUrl and base64Data")
	}
	return nil
}

func (j *job) load(ctx context.Context, s source) (name string, content []byte, err error) {
	tooLarge := errcode.Invalid("the file is larger than %d MB, which is the limit here", maxMegabytes)
	switch {
	case s.Validate() != nil:
		return "", nil, errcode.Invalid("Invalid parameters: %v", s.Validate())
	case s.FilePath != "":
		resolved, err := j.files().Readable(s.FilePath)
		if err != nil {
			return "", nil, err
		}
		if info, err := os.Stat(resolved); err != nil || info.Size() > maxMegabytes<<20 {
			return "", nil, cmp.Or(err, tooLarge)
		}
		content, err = os.ReadFile(resolved)
		return filepath.Base(s.FilePath), content, err
	case s.FileURL != "":
		address, err := url.Parse(s.FileURL)
		if err != nil || address.Scheme != "http" && address.Scheme != "https" {
			return "", nil, errcode.Invalid("fileUrl is an http or https address; for a file of this machine, give filePath")
		}
		if err = j.turn.MayOpen(s.FileURL); err == nil {
			content, err = mediafile.Fetch(ctx, &j.call.Client.Settings, s.FileURL, maxMegabytes)
		}
		return strings.Trim(path.Base(address.Path), "/."), content, err
	case len(s.Base64Data) > base64.StdEncoding.EncodedLen(maxMegabytes<<20):
		return "", nil, tooLarge
	}
	encoded := s.Base64Data[strings.IndexByte(s.Base64Data, ',')+1:] // it may be a data: URL
	content, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	if err != nil {
		return "", nil, errcode.Invalid("base64Data is not base64: %v", err)
	}
	return "", content, nil
}

type uploadParams struct {
	Selector string `json:"selector" is:"required" help:"a file input, a button that opens a chooser, or a drop zone"`
	source
	FileName string `json:"fileName" help:"the name that the page sees, for fileUrl and base64Data"`
	Multiple bool   `json:"multiple" help:"accepted, and without effect: each call gives one file"`
	tabSelector
}

func (j *job) uploadFile(ctx context.Context, p uploadParams) (result, error) {
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	target, err := j.target(element{selection: selection{Selector: p.Selector}})
	said, shown := "", p.FilePath
	if err == nil && p.FilePath != "" {
		said, err = j.step(ctx, "upload", targetArgs(target, "files", []string{p.FilePath})...)
	} else if err == nil {
		var kept string
		kept, err = j.keepForUpload(ctx, p)
		if err == nil {
			shown = filepath.Base(kept)
			said, err = j.act(ctx, func(ctx context.Context, a *action.Action) error { return a.Upload(ctx, target, []string{kept}) })
		}
	}
	j.lastAction = &actionMark{label: "upload"}
	return j.actionResult(said).with("files", []string{shown}, "selector", p.Selector, "fileCount", 1), err
}

// keepForUpload makes a file that lasts as long as the session, since a page reads it only when it wants to.
func (j *job) keepForUpload(ctx context.Context, p uploadParams) (string, error) {
	name, content, err := j.load(ctx, p.source)
	if err == nil && j.state.uploads == "" {
		j.state.uploads, err = os.MkdirTemp("", "deckhand-uploads-")
	}
	if err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(j.state.uploads, "")
	if err != nil {
		return "", err
	}
	kept, err := files.Claim(folder, cmp.Or(p.FileName, name, "uploaded-file"))
	if err != nil {
		return "", err
	}
	return kept, os.WriteFile(kept, content, 0o600)
}

type formFile struct {
	Name string `json:"name" is:"required" help:"the field"`
	source
	Filename    string `json:"filename"`
	ContentType string `json:"contentType"`
}

type formData struct {
	Fields map[string]any `json:"fields"`
	Files  []formFile     `json:"files"`
}

type requestParams struct {
	URL      string         `json:"url" is:"required" help:"absolute, or relative to the page"`
	Method   string         `json:"method" help:"GET by default, or POST if there is a body"`
	Headers  map[string]any `json:"headers" is:"private" help:"a JSON object"`
	Body     any            `json:"body" is:"private" help:"text, or a value to send as JSON"`
	Timeout  *int           `json:"timeout" hint:"ms" min:"1" max:"600000" help:"in milliseconds; 30000 by default"`
	FormData *formData      `json:"formData" is:"private" help:"fields and files to send as multipart/form-data"`
	tabSelector
}

func (p requestParams) Wait() time.Duration { return millis(p.Timeout, 30*time.Second) }

func (p requestParams) Validate() error {
	hasBody := p.Body != nil && p.Body != "" || p.FormData != nil
	switch method := strings.ToUpper(p.Method); {
	case p.Body != nil && p.FormData != nil:
		return errors.New("give body or formData, not both")
	case !regexp.MustCompile(`^[A-Z-]*$`).MatchString(method) || slices.Contains([]string{"CONNECT", "TRACE", "TRACK"}, method):
		return fmt.Errorf("a page cannot send the method %.40q", p.Method)
	case hasBody && (method == "GET" || method == "HEAD"):
		return errors.New("a " + method + " request has no body")
	}
	for name, value := range p.Headers {
		if strings.ContainsAny(name+asText(value), "\r\n\x00") {
			return errors.New("the header " + textfmt.Quote(name) + " holds a line break")
		}
	}
	return nil
}

func (j *job) networkRequest(ctx context.Context, p requestParams) (result, error) {
	if err := j.enter(ctx, p.tabSelector); err != nil {
		return result{}, err
	}
	base, _ := url.Parse(j.page.URL())
	address, err := cmp.Or(base, &url.URL{}).Parse(p.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		given := textfmt.Quote(textfmt.Shorten(p.URL, 200))
		return result{}, errcode.Invalid("%s is no http or https address, nor one relative to such a page", given)
	}
	if err := j.turn.MayOpen(address.String()); err != nil {
		return result{}, err
	}
	headers := map[string]string{}
	for name, value := range p.Headers {
		headers[strings.ToLower(name)] = asText(value)
		if regexp.MustCompile(forbiddenHeaders).MatchString(name) {
			j.call.Note("the header " + textfmt.Quote(name) + " was not sent as given, since the browser lets no page set it")
		}
	}
	body, err := j.bodyOf(ctx, p, headers)
	if err != nil {
		return result{}, err
	}
	method := strings.ToUpper(cmp.Or(p.Method, map[bool]string{true: "GET", false: "POST"}[body == nil]))
	got, err := j.page.Content.FetchBytes(ctx, content.Request{URL: address.String(), Method: method, Headers: headers}, body, p.Wait())
	switch {
	case err != nil:
		return result{}, err
	case got.Problem != "" && method != "GET" && method != "HEAD":
		return result{}, errcode.Errorf(errcode.OutcomeUnknown,
			"no answer could be read (%s), but the server may have got the request; another origin must allow it by CORS", got.Problem)
	case got.Problem != "":
		return result{}, errcode.Errorf(errcode.Network, "no answer could be read (%s); another origin must allow it by CORS", got.Problem)
	}
	return j.describeResponse(got), nil
}

func (j *job) describeResponse(got content.Response) result {
	maskedHeaders := new(masker).headers(got.Headers, nil)
	response := plain("status", got.Status, "statusText", got.StatusText, "headers", maskedHeaders, "url", redact.Credentials(got.URL))
	switch text := paging.Cap(j.call, got.Body); {
	case got.Binary:
		response = response.with("body", text, "base64Encoded", true)
	case strings.Contains(got.Headers["content-type"], "json"):
		response = response.with("body", asJSON(text))
	default:
		response = response.with("body", text)
	}
	if got.Cut {
		j.call.Note("the answer was cut at 10 MB")
	}
	return succeeded("response", response.Object)
}

// asText is a string itself, and any other value as JSON.
func asText(value any) string {
	if text, is := value.(string); is {
		return text
	}
	encoded, _ := textfmt.JSON(value) // it came as JSON
	return string(encoded)
}

// bodyOf also gives headers the type that the body needs.
func (j *job) bodyOf(ctx context.Context, p requestParams, headers map[string]string) ([]byte, error) {
	text, isText := p.Body.(string)
	switch {
	case p.FormData != nil:
	case p.Body == nil || p.Body == "":
		return nil, nil
	case isText:
		headers["content-type"] = cmp.Or(headers["content-type"], "text/plain;charset=UTF-8")
		return []byte(text), nil
	default:
		headers["content-type"] = cmp.Or(headers["content-type"], "application/json")
		return textfmt.JSON(p.Body)
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	headers["content-type"] = form.FormDataContentType()
	for _, name := range slices.Sorted(maps.Keys(p.FormData.Fields)) {
		if err := form.WriteField(name, asText(p.FormData.Fields[name])); err != nil {
			return nil, err
		}
	}
	for _, file := range p.FormData.Files {
		if err := j.attach(ctx, form, file); err != nil {
			return nil, err
		}
		if body.Len() > maxMegabytes<<20 {
			return nil, errcode.Invalid("the files together are larger than %d MB, which is the limit", maxMegabytes)
		}
	}
	err := form.Close()
	return body.Bytes(), err
}

func (j *job) attach(ctx context.Context, form *multipart.Writer, file formFile) error {
	name, content, err := j.load(ctx, file.source)
	if err != nil || strings.ContainsAny(file.ContentType, "\r\n") {
		return cmp.Or(err, errcode.Invalid("a contentType holds a line break"))
	}
	name = cmp.Or(file.Filename, name, "file")
	part, err := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition(file.Name, name)},
		"Content-Type":        {cmp.Or(file.ContentType, mime.TypeByExtension(path.Ext(name)), "application/octet-stream")},
	})
	if err == nil {
		_, err = part.Write(content)
	}
	return err
}
