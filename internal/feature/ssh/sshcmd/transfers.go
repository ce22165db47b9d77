package sshcmd

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/ssh"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

const (
	progressInterval = 100 * time.Millisecond
	progressBarWidth = 30
	maxListedSkips   = 20
)

type downloadParams struct {
	hostsParam
	Remote    string `json:"remote" is:"required" alias:"remote_path" help:"the file or folder on the host"`
	Local     string `json:"local" alias:"local_path" help:"its new name here, or a folder to put it in; by default the working or downloads folder"`
	Overwrite bool   `json:"overwrite" help:"replace files that exist"`
}

type uploadParams struct {
	hostsParam
	Local     string `json:"local" is:"required" alias:"local_path" help:"the file or folder here"`
	Remote    string `json:"remote" is:"required" alias:"remote_path" help:"its new name on the host, or a folder to put it in"`
	Overwrite bool   `json:"overwrite" help:"replace files that exist"`
}

type transferred struct {
	HostID string `json:"host_id"`
	Local  string `json:"local"`
	Remote string `json:"remote"`
	Files  int    `json:"files"`
	Bytes  int64  `json:"bytes"`
	// Complete is false if entries of a folder were left out. Skipped has the first of them.
	Complete     bool          `json:"complete"`
	SkippedCount int           `json:"skipped_count,omitempty"`
	Skipped      []ssh.Skipped `json:"skipped,omitempty"`

	destination string
}

func transferredOf(call *command.Call, hostID string, t ssh.Transfer, destination string) transferred {
	call.Audit("files", t.Files)
	call.Audit("bytes", t.Bytes)
	return transferred{
		HostID: hostID, Local: t.Local, Remote: t.Remote, Files: t.Files, Bytes: t.Bytes, destination: destination,
		Complete: len(t.Skipped) == 0, SkippedCount: len(t.Skipped), Skipped: t.Skipped[:min(len(t.Skipped), maxListedSkips)],
	}
}

func (t transferred) Print() string {
	text := fmt.Sprintf("copied %s (%s) to %s", textfmt.Count(t.Files, "file"), byteSize(t.Bytes), t.destination)
	if !t.Complete {
		text += fmt.Sprintf(", and left out %d:", t.SkippedCount)
	}
	for _, skipped := range t.Skipped {
		text += fmt.Sprintf("\n  %s: %s", shell.Show(skipped.Path), skipped.Reason)
	}
	return text
}

func byteSize(bytes int64) string {
	if bytes < 1<<20 {
		return textfmt.Count(int(bytes), "byte")
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20))
}

func fileOptions(call *command.Call) ssh.FileOptions {
	var last time.Time
	return ssh.FileOptions{BeforeSend: beforeSend(call), Progress: func(done, total int64) {
		if time.Since(last) < progressInterval {
			return
		}
		last = time.Now()
		filled := int(progressBarWidth * done / max(total, 1))
		call.Report(command.Progress{Done: float64(done), Total: float64(total), Message: fmt.Sprintf("[%-*s] %d%% of %s",
			progressBarWidth, strings.Repeat("=", filled), 100*done/max(total, 1), byteSize(total))})
	}}
}

const transferDetails = "A destination that ends with / is the folder to copy into. Each file arrives whole or not at all. " +
	"Links inside a folder are left out, and listed."

func (t Toolset) download() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh get", Tool: "download_file", Effect: command.Write, Args: "host_id remote [local]",
		Summary: "Copy a file or folder from a host, within path_allow.", Details: transferDetails,
		Examples: []string{"ssh get web /var/log/syslog", "ssh get web /var/log/nginx logs/"},
	}), func(ctx context.Context, call *command.Call, p downloadParams) (transferred, error) {
		order := ssh.TransferRequest{HostID: p.HostID, Local: p.Local, Remote: p.Remote, Overwrite: p.Overwrite}
		transfer, err := t.Download(ctx, call.Client, order, fileOptions(call))
		return transferredOf(call, p.HostID, transfer, transfer.Local), err
	})
}

func (t Toolset) upload() *command.Command {
	return command.Define(tool(command.Spec{
		Name: "ssh put", Tool: "upload_file", Effect: command.Destructive, Args: "host_id local remote",
		Summary: "Copy a file or folder to a host, within write_allow.", Details: transferDetails,
		Examples: []string{"ssh put web report.csv /srv/reports/"},
	}), func(ctx context.Context, call *command.Call, p uploadParams) (transferred, error) {
		order := ssh.TransferRequest{HostID: p.HostID, Local: p.Local, Remote: p.Remote, Overwrite: p.Overwrite}
		transfer, err := t.Upload(ctx, call.Client, order, fileOptions(call))
		return transferredOf(call, p.HostID, transfer, transfer.Remote), err
	})
}
