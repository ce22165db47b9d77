package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	callLimit = 60 * time.Second
	// A tool that does not wait for the page is given this many snapshots, as an agent would take them.
	maxSnapshots = 20
)

// An agent drives one tool in a throwaway home. After a failure it does nothing more, and err says why.
type agent struct {
	tool
	home    string
	session *mcp.ClientSession
	err     error

	// known is what the replies have said since the page last changed, and read is all that they said.
	known, read string
	calls       int
}

func newAgent(t tool) *agent {
	a := &agent{tool: t}
	a.home, a.err = os.MkdirTemp("", "bench")
	return a
}

func (a *agent) process(line []string, more ...string) *exec.Cmd {
	cmd := exec.Command(line[0], append(line[1:len(line):len(line)], more...)...)
	cmd.Dir, cmd.Env = a.home, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + a.home, "TMPDIR=" + a.home}, a.env...)
	return cmd
}

func (a *agent) run(line []string, more ...string) string {
	if a.err != nil {
		return ""
	}
	output, err := a.process(line, more...).Output()
	a.err = err
	return string(output)
}

// connect returns the tool list, as far as a model reads it.
func (a *agent) connect(ctx context.Context) (listed []*mcp.Tool) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	if a.err == nil {
		a.session, a.err = client.Connect(ctx, &mcp.CommandTransport{Command: a.process(a.command), TerminateDuration: time.Second}, nil)
	}
	if a.err != nil {
		return nil
	}
	for one, err := range a.session.Tools(ctx, nil) {
		a.err = err
		if err != nil {
			return nil
		}
		listed = append(listed, &mcp.Tool{Name: one.Name, Description: one.Description, InputSchema: one.InputSchema})
	}
	return listed
}

func (a *agent) close() {
	if a.session != nil {
		_ = a.session.Close() // some exit only when they are killed
	}
	if a.stop != nil {
		_ = a.process(a.stop).Run() // nothing may be running
	}
	os.RemoveAll(a.home)
}

func (a *agent) call(ctx context.Context, r request) (text string) {
	if a.err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	result, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: r.tool, Arguments: r.args})
	if err != nil {
		a.err = fmt.Errorf("%s: %w", r.tool, err)
		return ""
	}
	for _, part := range result.Content {
		if words, is := part.(*mcp.TextContent); is {
			text += words.Text + "\n"
		}
	}
	a.calls, a.known, a.read = a.calls+1, a.known+text, a.read+text
	if result.IsError {
		a.err = fmt.Errorf("%s: %.200s", r.tool, text)
	}
	return text
}

// leave makes a call after which the page is another.
func (a *agent) leave(ctx context.Context, r request) {
	a.known = ""
	a.call(ctx, r)
}

// snapshotUntil takes snapshots only while the replies lack what is needed.
func (a *agent) snapshotUntil(ctx context.Context, what string, firstSnapshot int, isKnown func() bool) {
	for attempt := 0; a.err == nil && !isKnown(); attempt++ {
		if attempt == maxSnapshots {
			a.err = fmt.Errorf("no reply showed %q", what)
		}
		a.leave(ctx, a.snapshots[min(firstSnapshot+attempt, len(a.snapshots)-1)])
	}
}

func (a *agent) find(ctx context.Context, name string) (reference string) {
	a.snapshotUntil(ctx, name, 0, func() bool {
		for line := range strings.Lines(a.known) {
			if found := a.reference.FindStringSubmatch(strings.TrimSpace(line)); found != nil && strings.Contains(line, `"`+name+`"`) {
				reference = found[1]
			}
		}
		return reference != ""
	})
	return reference
}

func (a *agent) see(ctx context.Context, text string) {
	a.snapshotUntil(ctx, text, len(a.snapshots)-1, func() bool { return strings.Contains(a.known, text) })
}

// ownMemory is the proportional set size, in MB, of the tool's processes without its browser. It is 0 off Linux.
func (a *agent) ownMemory() (megabytes float64) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		env, _ := os.ReadFile(folder + "/environ") // others' processes cannot be read
		program, _ := os.Readlink(folder + "/exe")
		if !strings.Contains(string(env), "HOME="+a.home+"\x00") || strings.Contains(strings.ToLower(filepath.Base(program)), "chrom") {
			continue
		}
		usage, _ := os.ReadFile(folder + "/smaps_rollup")
		if found := regexp.MustCompile(`Pss: +(\d+)`).FindSubmatch(usage); found != nil {
			kilobytes, _ := strconv.ParseFloat(string(found[1]), 64)
			megabytes += kilobytes / 1024
		}
	}
	return megabytes
}
