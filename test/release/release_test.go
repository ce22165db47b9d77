//go:build slow && linux

// Package release_test uses deckhand as someone does who has only an archive, or only a fresh clone.
package release_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

const nobody = 65534

func run(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// doesItsJob buys, saves that as a flow and buys again, as a user other than root and with the browser's sandbox on.
func doesItsJob(t *testing.T, folder, program string) {
	shop, home := testkit.NewShop(t), filepath.Join(folder, "用户 home")
	run(t, folder, nil, "install", "-d", "-m", "777", home)
	run(t, folder, nil, "chmod", "755", folder)
	deckhand := func(args ...string) {
		cmd := exec.Command(program, args...)
		cmd.Dir, cmd.Env = home, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
		if os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Errorf("deckhand %q: %v\n%s", args, err, output)
		}
	}
	defer deckhand("daemon", "stop")
	deckhand("goto " + shop.URL + " && fill Name ann --submit")
	deckhand("flow", "begin")
	deckhand("fill Item kettle && click Buy")
	deckhand("flow", "save", "buy", "--var", "item=kettle")
	deckhand("daemon", "stop")
	deckhand("flow", "run", "buy", "--var", "item=teapot")
	if orders := shop.Orders("ann"); orders != "[kettle teapot]" {
		t.Errorf("the shop has the orders %s", orders)
	}
}

func TestFromTheArchive(t *testing.T) {
	folder := testkit.ShortTempDir(t)
	run(t, "../..", nil, "go", "run", "./scripts/dist", folder, "linux/"+runtime.GOARCH)
	run(t, folder, nil, "sh", "-c", "sha256sum --check SHA256SUMS && tar -xzf deckhand-*.tar.gz --strip-components 1")
	licences := run(t, folder, nil, "cat", "THIRD_PARTY_LICENSES.txt")
	testkit.Contains(t, licences, "======== Go\n", "======== github.com/modelcontextprotocol/go-sdk v")
	testkit.Contains(t, run(t, folder, nil, "ls", ".", "docs"), "deckhand-extension-", "README.md", "flows.md")
	doesItsJob(t, folder, filepath.Join(folder, "deckhand"))
}

func TestFromAFreshClone(t *testing.T) {
	folder := testkit.ShortTempDir(t)
	clone := filepath.Join(folder, "clone")
	run(t, "../..", nil, "git", "clone", "--quiet", ".", clone)
	run(t, clone, []string{"GOBIN=" + folder, "GOFLAGS=-trimpath"}, "go", "install", "./cmd/deckhand")
	run(t, folder, nil, "rm", "-rf", clone)
	doesItsJob(t, folder, filepath.Join(folder, "deckhand"))
}
