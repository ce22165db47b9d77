package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestOnlyWindowsOutwaitsAHeldFile(t *testing.T) {
	denied := &os.LinkError{Op: "rename", Err: syscall.Errno(5)}
	for _, c := range []struct {
		system   string
		timeout  time.Duration
		failure  error
		succeeds bool
	}{
		{"windows", time.Hour, denied, true},
		{"windows", -1, denied, false},
		{"windows", time.Hour, fs.ErrNotExist, false},
		{"linux", time.Hour, denied, false},
	} {
		tries := 0
		err := whileHeld(c.system, c.timeout, func() error {
			tries++
			if tries < 3 {
				return c.failure
			}
			return nil
		})
		if (err == nil) != c.succeeds {
			t.Errorf("%+v: %v after %d tries", c, err, tries)
		}
	}
}

func TestANewHomeIsPrivateAndItsSocketAnswers(t *testing.T) {
	home := Home(filepath.Join(t.TempDir(), "用户 home"))
	if _, err := home.Dir("profiles"); err != nil {
		t.Fatal(err)
	}
	if private, err := home.IsPrivate(); !private {
		t.Errorf("other users can enter it: %v", err)
	}
	listener, err := home.Listen("run")
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = conn.Write([]byte("!"))
			_ = conn.Close()
		}
	}()
	address := listener.Addr().String()
	conn, err := Dial(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	got := make([]byte, 1)
	if _, err := conn.Read(got); err != nil || got[0] != '!' {
		t.Errorf("read %q, %v", got, err)
	}
	_, _ = conn.Close(), listener.Close()
	if _, err := Dial(t.Context(), address); err == nil {
		t.Error("a closed socket still answers")
	}
}
