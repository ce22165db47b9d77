package bridge

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/feature/site/qr"
)

const maxCodeSize = 2 << 20

// showLoginCode keeps the page open, since only it learns of the scan. With no daemon, the page ends with this process,
// so the code is drawn at once and the script must wait.
func (t *tab) showLoginCode(picture []byte) (staysOpen bool, err error) {
	kind := http.DetectContentType(picture)
	if kind != "image/png" && kind != "image/jpeg" || len(picture) > maxCodeSize {
		return false, errcode.Invalid("a login code is a PNG or JPEG of up to %d MB", maxCodeSize>>20)
	}
	op, code := t.Operation, LoginCode{Image: command.Image{MIME: kind, Data: picture}}
	if op.Client.Front == command.CLI {
		code.File = filepath.Join(op.Settings().Downloads, op.Account().Profile+"-login."+strings.TrimPrefix(kind, "image/"))
		if err := store.WriteFile(code.File, picture); err != nil {
			return false, err
		}
	}
	if op.Terminal != nil {
		fmt.Fprintln(op.Terminal.Err, code.Print())
		return false, nil
	}
	t.LoginCode = &code
	op.KeepPage()
	return true, nil
}

// A LoginCode is a picture for a person to scan.
type LoginCode struct {
	command.Image
	// File holds it, at the command line.
	File string
}

// Print draws it for a terminal.
func (c LoginCode) Print() string {
	return strings.TrimPrefix(qr.Draw(c.Data)+"\nthe code to scan is in "+c.File, "\n")
}
