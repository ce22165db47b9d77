//go:build unix

package shortcut

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/deckhand/deckhand/internal/version"
)

// A daemon that is stuck must not keep `daemon stop` or `doctor` from running.
const offerSeconds = 2

// Take runs this process's command line in the daemon. If it is not taken, nothing has happened.
func Take() (code int, taken bool) {
	if len(os.Args) < 2 || os.Args[1] == "mcp" || os.Args[1] == "daemon" || isOrigin(os.Args[1]) {
		return 0, false
	}
	socket, connected := connect()
	if !connected {
		return 0, false
	}
	conn := os.NewFile(uintptr(socket), "daemon")
	defer conn.Close()
	_ = syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &syscall.Timeval{Sec: offerSeconds}) // without it, the wait is only longer
	if _, err := conn.Write(hello()); err != nil {
		return 0, false
	}
	last := map[byte][]byte{}
	for last[Offer] == nil {
		kind, data, ok := readFrame(conn)
		if !ok {
			return 0, false
		}
		last[kind] = append(last[kind], data...)
	}
	if syscall.SetsockoptTimeval(socket, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &syscall.Timeval{}) != nil {
		return 0, false
	}
	if _, err := conn.Write([]byte{Go}); err != nil {
		return 0, false
	}
	go cancelOnSignal(conn)
	if code, ended := relay(conn); ended {
		return code, true
	}
	_, _ = os.Stdout.Write(last[LastOut]) // the exit code tells of the failure too
	_, _ = os.Stderr.Write(last[LastErr])
	return int(last[Offer][0]), true
}

func relay(conn *os.File) (code int, ended bool) {
	for {
		switch kind, data, ok := readFrame(conn); {
		case !ok:
			return 0, false
		case kind == Exit:
			return int(data[0]), true
		case kind == Err:
			_, _ = os.Stderr.Write(data) // there is nowhere else to say so
		default:
			if _, err := os.Stdout.Write(data); err != nil {
				_, _ = os.Stderr.WriteString("deckhand: cannot write the reply: " + err.Error() + "\n")
				return 1, true
			}
		}
	}
}

// cancelOnSignal lets the call say how far it got. A second signal ends the process at once.
func cancelOnSignal(conn *os.File) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	<-signals
	signal.Stop(signals)
	_, _ = conn.Write([]byte{Cancel}) // the reader sees a failure too
}

func readFrame(conn *os.File) (kind byte, data []byte, ok bool) {
	var header [5]byte
	if _, err := io.ReadFull(conn, header[:]); err != nil {
		return 0, nil, false
	}
	data = make([]byte, int(header[1])<<24|int(header[2])<<16|int(header[3])<<8|int(header[4]))
	_, err := io.ReadFull(conn, data)
	return header[0], data, err == nil
}

func connect() (socket int, connected bool) {
	home := os.Getenv("DECKHAND_HOME")
	if home == "" {
		home = os.Getenv("HOME") + "/.deckhand"
	}
	record, err := os.ReadFile(home + "/daemon.json")
	path := member(string(record), "socket")
	if err != nil || path == "" || member(string(record), "build") != version.Build {
		return 0, false
	}
	if socket, err = syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0); err != nil {
		return 0, false
	}
	if syscall.Connect(socket, &syscall.SockaddrUnix{Name: path}) != nil {
		_ = syscall.Close(socket)
		return 0, false
	}
	return socket, true
}

// member reads a string from JSON as the daemon writes it. It is "" for one that needed an escape.
func member(object, name string) string {
	key := `"` + name + `":"`
	for at := len(key); at <= len(object); at++ {
		if object[at-len(key):at] != key {
			continue
		}
		for end := at; end < len(object) && object[end] != '\\'; end++ {
			if object[end] == '"' {
				return object[at:end]
			}
		}
	}
	return ""
}

// hello is a wire.Hello with a Line.
func hello() []byte {
	workDir, _ := os.Getwd() // without one, only absolute paths work
	line := appendQuoted([]byte(`{"build":"`+version.Build+`","line":{"work_dir":`), workDir)
	line = appendList(append(line, `,"args":`...), os.Args[1:])
	line = appendList(append(line, `,"env":`...), os.Environ())
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		line = append(line, `,"watched":true`...)
	}
	return append(line, "}}\n"...)
}

func appendList(out []byte, texts []string) []byte {
	out = append(out, '[')
	for i, text := range texts {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendQuoted(out, text)
	}
	return append(out, ']')
}

func appendQuoted(out []byte, text string) []byte {
	const digits = "0123456789abcdef"
	out = append(out, '"')
	for _, c := range []byte(text) {
		if c < ' ' || c == '"' || c == '\\' {
			out = append(out, '\\', 'u', '0', '0', digits[c>>4], digits[c&15])
		} else {
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// isOrigin reports whether a browser has started the program, as an extension's host.
func isOrigin(argument string) bool {
	const scheme = "chrome-extension://"
	return len(argument) > len(scheme) && argument[:len(scheme)] == scheme
}
