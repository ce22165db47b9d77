// Package recording keeps a plugin's traffic and results, with credentials masked, and answers its requests from them.
package recording

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/base/version"
)

// File is a recording's name in its plugin's folder.
const File = "recording.har"

const maxFileSize = 200 << 20

// A Request is as much of one as tells it from others.
type Request struct{ Method, URL, Body string }

// An Exchange is one hop of a request, with its response.
type Exchange struct {
	Request
	Status  int
	Headers http.Header
	Content []byte
}

// A Recording is the traffic of a plugin's examples, and what each returned.
type Recording struct {
	Made      time.Time
	Exchanges []Exchange
	// Results are by the example's command line.
	Results map[string]json.RawMessage
}

// The part of HAR 1.2 that a replay needs. The format lets names of one's own begin with an underscore.
type (
	harFile struct {
		Log harLog `json:"log"`
	}
	harLog struct {
		Version string                     `json:"version"`
		Creator harCreator                 `json:"creator"`
		Results map[string]json.RawMessage `json:"_results"`
		Entries []harEntry                 `json:"entries"`
	}
	harCreator struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	}
	harEntry struct {
		Started  time.Time   `json:"startedDateTime"`
		Request  harRequest  `json:"request"`
		Response harResponse `json:"response"`
	}
	harRequest struct {
		Method   string  `json:"method"`
		URL      string  `json:"url"`
		PostData harText `json:"postData,omitzero"`
	}
	harResponse struct {
		Status  int         `json:"status"`
		Headers []harHeader `json:"headers"`
		Content harText     `json:"content"`
	}
	harHeader struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	harText struct {
		MimeType string `json:"mimeType,omitempty"`
		Text     string `json:"text"`
		Encoding string `json:"encoding,omitempty"`
	}
)

// Read loads the recording in a folder. The error is fs.ErrNotExist if there is none.
func Read(dir string) (*Recording, error) {
	text, err := textfile.Read(filepath.Join(dir, File), maxFileSize)
	if err != nil {
		return nil, err
	}
	var file harFile
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, err
	}
	read := &Recording{Results: file.Log.Results}
	for _, entry := range file.Log.Entries {
		x := Exchange{
			Request: Request{entry.Request.Method, entry.Request.URL, entry.Request.PostData.Text},
			Status:  entry.Response.Status, Headers: http.Header{}, Content: []byte(entry.Response.Content.Text),
		}
		for _, header := range entry.Response.Headers {
			x.Headers.Add(header.Name, header.Value)
		}
		if entry.Response.Content.Encoding == "base64" {
			x.Content, err = base64.StdEncoding.DecodeString(entry.Response.Content.Text)
		}
		if err != nil || x.Status < 200 || x.Status > 599 {
			return nil, fmt.Errorf("the response to %.200s has no valid status and content", x.URL)
		}
		read.Made, read.Exchanges = entry.Started, append(read.Exchanges, x)
	}
	return read, nil
}

// Write stores the recording in a folder. Only the user can read it, since it may hold what a site shows to its members.
func (r *Recording) Write(dir string) error {
	log := harLog{Version: "1.2", Creator: harCreator{"deckhand", version.Number}, Results: r.Results, Entries: []harEntry{}}
	for _, x := range r.Exchanges {
		response := harResponse{x.Status, []harHeader{}, harText{MimeType: x.Headers.Get("Content-Type"), Text: string(x.Content)}}
		if !utf8.Valid(x.Content) {
			response.Content.Text, response.Content.Encoding = base64.StdEncoding.EncodeToString(x.Content), "base64"
		}
		for _, name := range slices.Sorted(maps.Keys(x.Headers)) {
			response.Headers = append(response.Headers, harHeader{name, x.Headers.Get(name)})
		}
		log.Entries = append(log.Entries, harEntry{r.Made, harRequest{x.Method, x.URL, harText{Text: x.Body}}, response})
	}
	data, err := textfmt.JSON(harFile{log})
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	_ = json.Indent(&indented, data, "", "  ") // it has just been encoded
	return store.WriteFile(filepath.Join(dir, File), append(indented.Bytes(), '\n'))
}
