package remote

import (
	"context"
	"io"
	"strconv"
	"time"

	"golang.org/x/crypto/ssh"
)

const (
	stopTimeout = 2500 * time.Millisecond
	// How long one way of stopping has before the next is tried as well.
	stopStep = 600 * time.Millisecond
)

// What became of a command that was stopped.
const (
	fateKilled  = "its processes were killed"
	fateUnknown = "the host did not confirm the end of its processes, so they may still be running"
)

// stop ends a command, and says what became of it. sending is nil once the command was sent.
func (p *Pool) stop(e *Endpoint, s *session, c *Command, sending <-chan error) (fate string) {
	switch {
	case c.Verbatim == "" && c.isElevated():
		return p.stopElevated(e, s, c)
	case p.kill(e, s, c, sending):
		return fateKilled
	}
	return fateUnknown
}

// kill ends a command with its children, and reports whether the host confirmed it. No one way
// works everywhere: closing stdin needs a wrapper that watches it, a second channel needs a free slot and a live
// connection, and older servers refuse signals for root.
func (p *Pool) kill(e *Endpoint, s *session, c *Command, sending <-chan error) bool {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	var ways []func()
	if c.Verbatim == "" {
		if !c.PTY && c.Stdin == nil && !isClosed(s.exited) {
			ways = append(ways, func() {
				if sending != nil {
					<-sending // the library allows no write beside another
				}
				_ = s.channel.CloseWrite()
			})
		}
		ways = append(ways, func() {
			if s.conn.hold() {
				s.killOver(ctx, s.conn)
			}
		}, func() {
			if spare, err := p.connect(ctx, e, ""); err == nil && spare.hold() {
				spare.retire()
				s.killOver(ctx, spare)
			}
		})
	}
	ways = append(ways, func() { _, _ = s.channel.SendRequest("signal", false, ssh.Marshal(struct{ Name string }{"KILL"})) })
	for i, way := range ways {
		go way()
		next := time.After(stopStep)
		if i == len(ways)-1 && c.Verbatim == "" {
			next = nil
		}
		select {
		case <-s.ended:
			return isClosed(s.exited)
		case <-next:
		case <-ctx.Done():
		}
	}
	s.conn.retire() // the command keeps one of its slots
	return false
}

// killOver kills the command's process group from another channel, and releases conn.
func (s *session) killOver(ctx context.Context, conn *connection) {
	select {
	case <-s.reported:
	case <-ctx.Done():
	}
	// The groups 0 and 1 would mean our own, and every process of the user's.
	if ctx.Err() != nil || s.report != reportStarted || s.number <= 1 {
		conn.release()
		return
	}
	killer, err := openSession(ctx, conn)
	if err != nil {
		conn.release()
		return
	}
	defer killer.close()
	killer.watch("", io.Discard, io.Discard)
	leader := strconv.Itoa(s.number)
	_ = within(context.Background(), stopTimeout, func() error {
		if err := killer.start("exec /bin/sh", "{ "+killTree(leader, "-"+leader)+"; exit; }\n", false); err != nil {
			return err
		}
		<-killer.ended
		return nil
	})
}
