package chrome

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"mime"
	"mime/multipart"
	"net/textproto"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/driver/content"
	"github.com/deckhand/deckhand/internal/reply/paging"
)

// forbiddenHeaders are those that fetch drops silently.
const forbiddenHeaders = `(?i)^(accept-charset|accept-encoding|connection|content-length|cookie|date|dnt|` +
	`host|keep-alive|origin|referer|user-agent|via|(sec|proxy)-.*)$`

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
	Body     any            `json:"body" type:"string" is:"private" help:"text, or a value to send as JSON"`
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
	text := paging.Cap(j.call, got.Body)
	switch {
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
