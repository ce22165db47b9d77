package flowcmd

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/files"
	"github.com/deckhand/deckhand/internal/feature/flow"
	"github.com/deckhand/deckhand/internal/feature/flow/foreign"
)

type source struct {
	File    string `json:"file" is:"required" help:"a flow, an xbrowser recording, an mcp-chrome flow or a DevTools recording"`
	Pick    string `json:"pick" help:"the id or name of one flow, in a file that holds several"`
	Partial bool   `json:"partial" help:"go on without what cannot be carried over"`
}

type importParams struct {
	source
	Name      string `json:"name" help:"what to call the flow; like the file by default"`
	Overwrite bool   `json:"overwrite" help:"replace a flow of that name"`
	Content   string `json:"content" is:"private" help:"the file's bytes in base64, from a caller that has no path to it"`
}

type replayParams struct {
	source
	assignments
	pace
}

type convertParams struct {
	source
	Output string `json:"output" is:"required" help:"the file to write; it ends in .js, .py, .sh or .json"`
}

type recordingParams struct {
	File string `json:"file" is:"required" help:"an xbrowser recording"`
}

type filterParams struct {
	recordingParams
	Output  string `json:"output" is:"required" help:"the file to write"`
	Exclude string `json:"exclude_types" alias:"exclude" help:"types of event, separated by commas, in place of the usual ones"`
}

func (t *Toolset) converting() []*command.Command {
	return []*command.Command{
		command.Define(command.Spec{
			Name: "flow import", Args: "file [name]", Local: true, Effect: command.Write,
			Summary:  "Store a flow from a file, ours or another tool's.",
			Examples: []string{"flow import checkout.json order"},
		}, func(_ context.Context, call *command.Call, p importParams) (command.Told, error) {
			stem := strings.ToLower(strings.TrimSuffix(filepath.Base(p.File), filepath.Ext(p.File)))
			text, err := t.imported(call, p)
			if err != nil {
				return command.Told{}, err
			}
			slug := strings.Trim(regexp.MustCompile(`[^a-z0-9_]+`).ReplaceAllString(stem, "-"), "-_")
			return t.keep(call, cmp.Or(p.Name, slug, stem), text, p.Overwrite)
		}),
		command.Define(runSpec(command.Spec{
			Name: "replay", Args: "file", Summary: "Run a flow or a recording from a file.",
			Examples: []string{"replay recording.yaml --slow-mo 300"},
		}), func(ctx context.Context, call *command.Call, p replayParams) (*report, error) {
			program, err := t.loadForeign(call, p.source, false)
			if err != nil {
				return &report{}, err
			}
			return t.run(ctx, call, program, runParams{assignments: p.assignments, pace: p.pace})
		}),
		command.Define(command.Spec{
			Name: "convert", Args: "file output", Local: true, Effect: command.Write,
			Summary:  "Write a flow or a recording as Playwright JavaScript or Python, Bash, or DevTools Recorder JSON.",
			Examples: []string{"convert order order.py", "convert recording.yaml replay.js"},
		}, t.convert),
		command.Define(command.Spec{
			Name: "extract", Args: "file", Local: true, Effect: command.Write,
			Summary: "List what was done in an xbrowser recording, in FILE-summary.json.", Examples: []string{"extract recording.yaml"},
		}, t.extract),
		command.Define(command.Spec{
			Name: "filter", Args: "file output", Local: true, Effect: command.Write,
			Summary:  "Copy an xbrowser recording without its noise.",
			Examples: []string{"filter recording.yaml clean.yaml --exclude-types scroll,hover"},
		}, t.filter),
	}
}

func reportLosses(call *command.Call, lost []string, partial bool) error {
	list := "\n- " + strings.Join(lost, "\n- ")
	if lost != nil && !partial {
		return errcode.Errorf(errcode.Unsupported, "this cannot be carried over:%s\nNothing was done; %s goes on without it", list,
			command.Option("partial"))
	} else if lost != nil {
		call.Note("left out:" + list)
	}
	return nil
}

// translate returns a file as a flow's text. One that will be stored must hold no password.
func (t *Toolset) translate(call *command.Call, p source, stored bool) (string, error) {
	text, err := t.readText(call.Client, p.File)
	if err != nil {
		return "", err
	}
	return translateText(call, p, text, stored)
}

func (t *Toolset) imported(call *command.Call, p importParams) (string, error) {
	if p.Content == "" {
		return t.translate(call, p.source, true)
	}
	data, err := base64.StdEncoding.DecodeString(p.Content)
	if err != nil {
		return "", errcode.Invalid("cannot read %q: %v", p.File, err)
	}
	if len(data) > flow.MaxBytes {
		return "", errcode.Invalid("%q is larger than the limit of %d MB", p.File, flow.MaxBytes>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", errcode.Invalid("cannot read %q: %v", p.File, err)
	}
	return translateText(call, p.source, text, true)
}

func translateText(call *command.Call, p source, text string, stored bool) (string, error) {
	imported, err := foreign.Read(text, p.Pick)
	if errors.Is(err, foreign.ErrNative) {
		return text, nil
	} else if err != nil {
		return "", errcode.Invalid("cannot read %s: %v", p.File, err)
	}
	if err := reportLosses(call, imported.Lost, p.Partial); err != nil {
		return "", err
	}
	if stored {
		imported.HidePasswords()
	}
	call.Note(append([]string{"read " + imported.Format}, imported.Notes...)...)
	return imported.Flow.Encode()
}

func (t *Toolset) loadForeign(call *command.Call, p source, stored bool) (*flow.Program, error) {
	if !isFile(p.File) {
		return t.load(call.Client, p.File)
	}
	text, err := t.translate(call, p, stored)
	if err != nil {
		return nil, err
	}
	others := t.sources(call.Client, p.File)
	return flow.Load(p.File, func(wanted string) (string, error) {
		if wanted == p.File {
			return text, nil
		}
		return others(wanted)
	}, t.Registry)
}

func (t *Toolset) write(call *command.Call, from, to, text string) (string, error) {
	if dir := call.Client.WorkDir; config.AbsPath(from, dir) == config.AbsPath(to, dir) {
		return "", errcode.Invalid("%s would be lost; write to another file", from)
	}
	return files.Access{Home: t.Home, Client: call.Client}.Save(to, []byte(text), true)
}

func (t *Toolset) convert(_ context.Context, call *command.Call, p convertParams) (command.Told, error) {
	program, err := t.loadForeign(call, p.source, true)
	if err != nil {
		return command.Told{}, err
	}
	extension := strings.ToLower(filepath.Ext(p.Output))
	text, lost, err := foreign.Export(program, extension)
	if err != nil {
		return command.Told{}, errcode.Invalid("%v", err)
	}
	if err := reportLosses(call, lost, p.Partial); err != nil {
		return command.Told{}, err
	}
	if steps := foreign.OmittedChecks(program, extension); steps != nil {
		call.Note("it does not check the request, download or state of:\n- " + strings.Join(steps, "\n- "))
	}
	path, err := t.write(call, p.File, p.Output, text)
	if err == nil && extension != ".json" {
		err = os.Chmod(path, 0o755)
	}
	return command.Tell("wrote "+path, "path", path), err
}

func (t *Toolset) extract(_ context.Context, call *command.Call, p recordingParams) (command.Told, error) {
	text, err := t.readText(call.Client, p.File)
	if err != nil {
		return command.Told{}, err
	}
	summary, err := foreign.Extract(text)
	if err != nil {
		return command.Told{}, errcode.Invalid("cannot read %s: %v", p.File, err)
	}
	data, _ := json.MarshalIndent(summary, "", "  ") // it came from YAML or JSON
	path, err := t.write(call, p.File, strings.TrimSuffix(p.File, filepath.Ext(p.File))+"-summary.json", string(data)+"\n")
	return command.Tell(fmt.Sprintf("%d of %s are operations; wrote %s", summary.KeyEventsCount,
		textfmt.Count(summary.TotalEvents, "event"), path),
		"startUrl", summary.StartURL, "totalEvents", summary.TotalEvents, "keyEventsCount", summary.KeyEventsCount,
		"eventTypes", summary.EventTypes, "operations", summary.Operations, "path", path), err
}

func (t *Toolset) filter(_ context.Context, call *command.Call, p filterParams) (command.Told, error) {
	text, err := t.readText(call.Client, p.File)
	if err != nil {
		return command.Told{}, err
	}
	recording, before, after, err := foreign.Filter(text, strings.Split(strings.ReplaceAll(cmp.Or(p.Exclude, foreign.Noise), " ", ""), ","))
	if err != nil {
		return command.Told{}, errcode.Invalid("cannot read %s: %v", p.File, err)
	}
	text = flow.Text(recording) + "\n"
	if filepath.Ext(p.Output) != ".json" {
		text, err = flow.YAML(recording)
		if err != nil {
			return command.Told{}, err
		}
	}
	path, err := t.write(call, p.File, p.Output, text)
	percent := 100 * (before - after) / max(before, 1)
	return command.Tell(fmt.Sprintf("kept %d of %s, and removed %d (%d%%); wrote %s", after, textfmt.Count(before, "event"), before-after,
		percent, path),
		"before", before, "after", after, "removed", before-after, "percent", percent, "path", path), err
}
