package remote

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/process"
)

const (
	maxProxyStderrBytes = 300
	proxyExitGrace      = 200 * time.Millisecond
)

// A Proxy is a ProxyCommand: a local program whose input and output carry the connection.
type Proxy struct {
	Line string   // for the local shell, with its tokens replaced
	Env  []string // the client's variables, beside those of this process
}

// A proxyConn is our end of a proxy's pipes. Closing it ends the program.
type proxyConn struct {
	net.Conn
	exited chan struct{}
	stderr firstBytes
}

func (p *Proxy) start() (*proxyConn, error) {
	cmd := exec.Command("/bin/sh", "-c", "exec "+p.Line)
	if runtime.GOOS == "windows" {
		cmd = process.Shell(context.Background(), p.Line)
	}
	ours, theirs := net.Pipe()
	conn := &proxyConn{Conn: ours, exited: make(chan struct{})}
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), p.Env...), theirs, &conn.stderr, proxyExitGrace
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	_, kill, err := process.StartTethered(cmd)
	if err != nil {
		return nil, err
	}
	go func() {
		_, _ = io.Copy(stdin, theirs) // either end sees a failure as the end of the stream
		_ = stdin.Close()
		select {
		case <-conn.exited:
		case <-time.After(proxyExitGrace):
		}
		kill()
	}()
	go func() {
		_ = cmd.Wait() // its stderr says more than its status
		close(conn.exited)
		_ = theirs.Close()
	}()
	return conn, nil
}

// explain adds what the program said to a failed handshake.
func (c *proxyConn) explain(err error) error {
	_ = c.Close()
	<-c.exited
	if said := strings.TrimSpace(string(c.stderr)); said != "" {
		return fmt.Errorf("%w; its ProxyCommand said %q", err, said)
	}
	return fmt.Errorf("%w, through its ProxyCommand", err)
}

type firstBytes []byte

func (b *firstBytes) Write(chunk []byte) (int, error) {
	*b = append(*b, chunk[:min(len(chunk), maxProxyStderrBytes-len(*b))]...)
	return len(chunk), nil
}
