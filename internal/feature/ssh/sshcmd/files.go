package sshcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
)

// defaultPartBytes is what an agent gets unless it asks for more.
const defaultPartBytes = 16 << 10

type spanParams struct {
	Offset *int64 `json:"offset" hint:"bytes; negative counts from the end" help:"the byte to start at; a negative one counts from the end"`
	Limit  int64  `json:"limit" min:"0" help:"how many bytes, up to max_output_bytes; for a tool, 16384 by default"`
}

func (p spanParams) span(call *command.Call) ssh.Span {
	const maxOffset = 1 << 53 // so that sums cannot overflow
	span := ssh.Span{Offset: min(max(*cmp.Or(p.Offset, new(int64)), -maxOffset), maxOffset), Limit: p.Limit, Redactor: call.Redactor}
	if p.Limit == 0 && call.Client.Front != command.CLI {
		span.Limit = defaultPartBytes
	}
	return span
}

// partFacts place a part in its file or log.
type partFacts struct {
	Offset     int64  `json:"offset"`
	NextOffset int64  `json:"next_offset"`
	Size       int64  `json:"size"`
	Truncated  bool   `json:"truncated"` // there is more from next_offset on
	Code       string `json:"code,omitempty"`
}

// textOf replaces the bytes that JSON cannot hold, and says so.
func textOf(part ssh.Part) (string, partFacts) {
	facts := partFacts{Offset: part.Offset, NextOffset: part.Next, Size: part.Size, Truncated: part.Next < part.Size}
	if !utf8.ValidString(part.Data) {
		facts.Code = string(errcode.OutputAltered)
	}
	return strings.ToValidUTF8(part.Data, "\ufffd"), facts
}

func (p partFacts) rest() string {
	if !p.Truncated {
		return ""
	}
	return fmt.Sprintf("[bytes %d to %d of %d; go on with --offset %[2]d]", p.Offset, p.NextOffset, p.Size)
}

type readParams struct {
	hostsParam
	Path string `json:"path" is:"required" help:"the file on the host"`
	spanParams
}

type fileText struct {
	HostID  string `json:"host_id"`
	Path    string `json:"path"`
	Content string `json:"content"`
	partFacts

	printed bool
}

func (f fileText) Print() string {
	if f.printed {
		return f.rest()
	}
	return strings.TrimSuffix(strings.TrimSuffix(f.Content, "\n")+"\n"+f.rest(), "\n")
}

// RawOutput keeps the note about the rest out of standard output.
func (f fileText) RawOutput() *command.RawOutput { return alreadyPrinted(f.printed) }

func alreadyPrinted(printed bool) *command.RawOutput {
	if printed {
		return &command.RawOutput{}
	}
	return nil
}

func (t Toolset) readFile() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh read", Tool: "read_file", History: command.AlwaysInHistory, Args: "host_id path",
		Summary:  "Read a part of a file on a host, within path_allow.",
		Examples: []string{"ssh read web /var/log/syslog --offset=-2000"},
	}), func(ctx context.Context, call *command.Call, p readParams) (fileText, error) {
		span, whole := p.span(call), p.Offset == nil && p.Limit == 0 && feedsAProgram(call)
		if whole {
			span.Limit = 0
		}
		part, err := t.Read(ctx, call.Client, p.HostID, p.Path, span, fileOptions(call))
		if err != nil {
			return fileText{}, err
		}
		read := fileText{HostID: p.HostID, Path: p.Path, printed: printsRaw(call)}
		read.Content, read.partFacts = textOf(part)
		out := &stream{call: call}
		if read.printed {
			out.report(part.Data, false)
		}
		switch {
		case whole && read.Truncated:
			return read, errcode.Errorf(errcode.OutputTruncated,
				"the file was cut after %d of %d bytes; copy it with %s, or go on with --offset %[1]d",
				read.NextOffset, read.Size, command.Mention("ssh get"))
		case whole && read.Code != "" && !read.printed:
			return read, errcode.Errorf(errcode.OutputAltered, "the file is not UTF-8; copy it with %s", command.Mention("ssh get"))
		}
		return read, out.alteredFailure()
	})
}

// feedsAProgram reports whether the result goes to a file, a pipe or a later step, which would take a part for the whole.
func feedsAProgram(call *command.Call) bool {
	if call.Parent != nil && call.Parent.Command == call.Command { // one of several hosts
		call = call.Parent
	}
	return call.Parent != nil || call.Stdout == command.ToFile || call.Stdout == command.ToPipe
}

type editParams struct {
	hostsParam
	Path string `json:"path" is:"required" help:"the file on the host"`
	Old  string `json:"old" is:"required" alias:"old_text,old_string" help:"the exact text to replace, which must stand in the file once"`
	New  string `json:"new" is:"required" alias:"new_text,new_string" help:"what takes its place"`
}

type edited struct {
	HostID    string `json:"host_id"`
	Path      string `json:"path"`
	Diff      string `json:"diff"`
	Truncated bool   `json:"truncated,omitempty"`
}

func (e edited) Print() string {
	if e.Truncated {
		return e.Diff + "\n[the edit was made; its diff is cut at max_output_bytes]"
	}
	return strings.TrimSuffix(e.Diff, "\n")
}

func (t Toolset) editFile() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh edit", Tool: "edit_file", Effect: command.Destructive, Args: "host_id path",
		Summary:  "Replace one exact match in a file on a host, within write_allow. Returns the diff.",
		Details:  "The file must be within path_allow too. It keeps its mode and owner.",
		Examples: []string{"ssh edit web /srv/app/app.conf --old 'port = 80' --new 'port = 81'"},
	}), func(ctx context.Context, call *command.Call, p editParams) (edited, error) {
		// A configuration file's passwords are none that the log could mask.
		call.Audit("old", textfmt.Count(len(p.Old), "byte"))
		call.Audit("new", textfmt.Count(len(p.New), "byte"))
		file, err := t.Edit(ctx, call.Client, p.HostID, ssh.Edit{Path: p.Path, Old: p.Old, New: p.New}, fileOptions(call))
		if err != nil {
			return edited{}, err
		}
		// Masked first, since a diff's margin and its cut would both split a secret of several lines.
		diff := udiff.Unified(file.Path, file.Path, call.Mask(file.Before), call.Mask(file.After))
		shown := strings.ToValidUTF8(diff[:min(len(diff), file.MaxOutputBytes)], "\ufffd")
		return edited{HostID: p.HostID, Path: file.Path, Diff: shown, Truncated: len(diff) > file.MaxOutputBytes}, nil
	})
}
