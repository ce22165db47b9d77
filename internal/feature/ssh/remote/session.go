package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

const (
	// sshd frees a slot some time after its channel closed, and does not say when.
	slotPoll  = 10 * time.Millisecond
	slotGrace = 2 * time.Second
	// Of what comes before the wrapper's report, this much is kept to explain a failure.
	maxPreambleBytes = 300
)

// A session is a channel on which one command can run. It holds its connection until closed.
type session struct {
	conn     *connection
	channel  ssh.Channel
	requests <-chan *ssh.Request

	reported chan struct{} // closed once report and number are set, or can no longer be
	report   string
	number   int
	preamble string

	ended    chan struct{} // closed once the channel is closed and read to its end
	exited   chan struct{} // closed once exitCode is set
	exitCode int
}

// openSession takes over the caller's hold on conn if it succeeds.
func openSession(ctx context.Context, conn *connection) (*session, error) {
	s := &session{conn: conn, reported: make(chan struct{}), ended: make(chan struct{}), exited: make(chan struct{})}
	wanted := make(chan bool, 1)
	err := within(ctx, conn.stallTimeout, func() (err error) {
		s.channel, s.requests, err = conn.client.OpenChannel("session", nil)
		if err == nil {
			go func() {
				if !<-wanted {
					_ = s.channel.Close()
					ssh.DiscardRequests(s.requests)
				}
			}()
		}
		return err
	})
	wanted <- err == nil
	if err != nil {
		return nil, err
	}
	conn.sessions.Add(1)
	return s, nil
}

// awaitSession waits for a free channel, on a new connection if the kept one is dead. Only the dialling
// counts against the command's time-out; waiting for one's turn does not.
func (p *Pool) awaitSession(ctx context.Context, e *Endpoint, arrived time.Time, timeout time.Duration) (*session, error) {
	lost, lastBusy := 0, time.Now()
	for pause := slotPoll; ; pause = min(2*pause, 10*slotPoll) {
		dialling, cancel := context.WithTimeout(ctx, timeout)
		conn, err := p.acquire(dialling, e, arrived)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return nil, errcode.Errorf(errcode.Timeout, "%s did not answer within the time-out of %v; nothing ran", e.Name, timeout)
		}
		if err != nil {
			return nil, err
		}
		s, err := openSession(ctx, conn)
		if err == nil {
			return s, nil
		}
		conn.release()
		refusal, refused := errors.AsType[*ssh.OpenChannelError](err)
		if conn.sessions.Load() > 0 || !refused {
			lastBusy = time.Now()
		}
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case !refused:
			conn.retire()
			lost++
			if lost > 1 {
				return nil, errcode.Errorf(errcode.SSHConnect, "the connection to %s keeps failing (%v); nothing ran", e.Name, err)
			}
		case time.Since(lastBusy) > slotGrace:
			conn.retire() // its slots may be taken by commands that could not be stopped
			return nil, errcode.Errorf(errcode.SSHSession, "%s refuses to open a session (%s); nothing ran", e.Name, refusal.Message)
		default:
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
		}
	}
}

var errRefused = errors.New("the host refused")

func (s *session) request(name string, payload any) error {
	granted, err := s.channel.SendRequest(name, true, ssh.Marshal(payload))
	if err == nil && !granted {
		return fmt.Errorf("%w the %s request", errRefused, name)
	}
	return err
}

func (s *session) start(line, input string, pty bool) error {
	if pty {
		terminal := struct {
			Name                         string
			Columns, Rows, Width, Height uint32
			Modes                        string
		}{Name: "xterm", Columns: 200, Rows: 50, Modes: "\x00"}
		if err := s.request("pty-req", terminal); err != nil {
			return err
		}
	}
	if err := s.request("exec", struct{ Line string }{line}); err != nil {
		return err
	}
	if input != "" {
		_, _ = io.WriteString(s.channel, input) // a channel that ends early is explained by what it printed
	}
	return nil
}

// feed copies the command's input to the command. It sends the end of the input only after all of it,
// so that the command cannot take a part for the whole.
func (s *session) feed(ctx context.Context, c *Command) error {
	if c.Verbatim != "" {
		_ = s.channel.CloseWrite() // a console gets no input, and does not finish before its end
	} else {
		// Until the wrapper reports, /bin/sh may read ahead and take the input for more of its script.
		<-s.reported
		if s.report != reportStarted {
			return nil
		}
	}
	for {
		chunk, err := c.Stdin(ctx)
		if errors.Is(err, io.EOF) {
			if c.Verbatim == "" && !c.PTY {
				_ = s.channel.CloseWrite() // fails only if the session has ended, which Run sees too
			}
			return nil
		}
		if err != nil {
			return err
		}
		if _, err := s.channel.Write(chunk); err != nil {
			return nil // likewise
		}
	}
}

// watch reads the channel until it closes. With a token, stdout starts after the wrapper's report.
func (s *session) watch(token string, stdout, stderr io.Writer) {
	var readers sync.WaitGroup
	readers.Go(func() { _, _ = io.Copy(stderr, s.channel.Stderr()) })
	readers.Go(func() {
		reader := bufio.NewReader(s.channel)
		if token != "" {
			s.readReport(reader, token)
		}
		close(s.reported)
		_, _ = io.Copy(stdout, reader)
	})
	go func() {
		for request := range s.requests {
			if code, exits := exitCodeOf(request); exits && !isClosed(s.exited) {
				s.exitCode = code
				close(s.exited)
			}
			_ = request.Reply(false, nil)
		}
		readers.Wait()
		close(s.ended)
	}()
}

// readReport skips whatever the login shell's start-up files print.
func (s *session) readReport(reader *bufio.Reader, token string) {
	for carried := ""; ; {
		part, err := reader.ReadSlice('\n')
		line := carried + string(part)
		carried = ""
		if errors.Is(err, bufio.ErrBufferFull) {
			carried = line[len(line)-maxPreambleBytes:]
			continue
		}
		if _, report, found := strings.Cut(line, token+" "); found {
			if n, _ := fmt.Sscan(report, &s.report, &s.number); n == 2 {
				return
			}
			s.report = ""
		}
		s.preamble += line[:min(len(line), maxPreambleBytes-len(s.preamble))]
		if err != nil {
			return
		}
	}
}

// exitCodeOf gives death by a signal the code that a shell would.
func exitCodeOf(request *ssh.Request) (code int, exits bool) {
	var status struct{ Code uint32 }
	var signal struct {
		Name string
		Rest []byte `ssh:"rest"`
	}
	switch {
	case request.Type == "exit-status" && ssh.Unmarshal(request.Payload, &status) == nil:
		return int(status.Code), true
	case request.Type == "exit-signal" && ssh.Unmarshal(request.Payload, &signal) == nil:
		numbers := map[string]int{
			"HUP": 1, "INT": 2, "QUIT": 3, "ILL": 4, "ABRT": 6, "FPE": 8, "KILL": 9, "SEGV": 11, "PIPE": 13, "ALRM": 14, "TERM": 15,
		}
		return 128 + numbers[signal.Name], true
	}
	return 0, false
}

func (s *session) close() {
	s.conn.sessions.Add(-1)
	go func() { _ = s.channel.Close() }() // on a frozen connection, even this may block
	s.conn.release()
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}
