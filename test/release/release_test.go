//go:build slow && linux

// Package release_test uses deckhand as someone does who has only a package, or only a fresh clone.
package release_test

import (
	"archive/zip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/deckhand/deckhand/internal/base/version"
	"github.com/deckhand/deckhand/internal/testkit"
)

const nobody = 65534

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }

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

// one returns the only file that matches.
func one(t *testing.T, folder, pattern string) string {
	t.Helper()
	matches, _ := filepath.Glob(filepath.Join(folder, pattern))
	if len(matches) != 1 {
		t.Fatalf("%s matches %q", pattern, matches)
	}
	return matches[0]
}

func TestEachPackageInstallsAndDoesItsJob(t *testing.T) {
	dist := t.TempDir()
	run(t, "../..", nil, "go", "run", "./scripts/dist", dist, "linux/"+runtime.GOARCH)
	run(t, dist, nil, "sha256sum", "--check", "SHA256SUMS")
	checksum, _, _ := strings.Cut(run(t, dist, nil, "sha256sum", one(t, dist, "*.tar.gz")), " ")
	testkit.Contains(t, run(t, dist, nil, "cat", "deckhand.rb"), checksum, "/v"+version.Number+"/"+filepath.Base(one(t, dist, "*.tar.gz")))
	for name, install := range map[string]func(t *testing.T, dist, folder string) (program string){
		"archive": fromArchive, "npm": fromNPM, "deb": fromDeb, "rpm": fromRPM, "bundle": fromBundle,
	} {
		t.Run(name, func(t *testing.T) {
			folder := testkit.ShortTempDir(t)
			doesItsJob(t, folder, install(t, dist, folder))
		})
	}
}

func fromArchive(t *testing.T, dist, folder string) string {
	run(t, folder, nil, "tar", "-xzf", one(t, dist, "*.tar.gz"), "--strip-components", "1")
	licences := run(t, folder, nil, "cat", "THIRD_PARTY_LICENSES.txt")
	testkit.Contains(t, licences, "======== Go\n", "======== github.com/modelcontextprotocol/go-sdk v")
	testkit.Contains(t, run(t, folder, nil, "ls", ".", "docs"), "deckhand-extension-", "README.md", "flows.md")
	return filepath.Join(folder, "deckhand")
}

// opensAPage has an agent use the server that a command line starts.
func opensAPage(t *testing.T, folder string, env []string, line ...string) {
	server := exec.Command(line[0], line[1:]...)
	server.Dir, server.Env = folder, testkit.NewUser(t, env...).Env
	testkit.Contains(t, testkit.Connect(t, &sdk.CommandTransport{Command: server}, nil).Open(testkit.NewShop(t).URL), "Sign in")
}

func fromNPM(t *testing.T, dist, folder string) string {
	// Offline and with an empty cache, so that no package of the same name can come from a registry.
	offline := []string{"npm_config_offline=true", "npm_config_cache=" + t.TempDir(), "npm_config_update_notifier=false"}
	launcher, program := one(t, dist, "deckhand-"+version.Number+".tgz"), one(t, dist, "deckhand-linux-*.tgz")
	run(t, folder, offline, "npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", launcher, program)
	var entry struct {
		Name     string
		Packages []struct {
			Identifier       string
			PackageArguments []struct{ Value string }
		}
	}
	if err := json.Unmarshal([]byte(run(t, dist, nil, "cat", "server.json")), &entry); err != nil {
		t.Fatal(err)
	}
	testkit.Contains(t, run(t, folder, nil, "cat", "node_modules/deckhand/package.json"), `"mcpName": "`+entry.Name+`"`)
	opensAPage(t, folder, offline, "npx", entry.Packages[0].Identifier, entry.Packages[0].PackageArguments[0].Value)

	run(t, folder, offline, "npm", "install", "--global", "--prefix", "global", "--no-audit", launcher, program)
	installed := filepath.Join(folder, "global/bin/deckhand")
	failing := exec.Command(installed, "no-such-command")
	failing.Env = testkit.NewUser(t).Env
	if err := failing.Run(); err == nil || failing.ProcessState.ExitCode() != 3 {
		t.Errorf("the launcher ended with %v", failing.ProcessState)
	}
	return installed
}

func fromDeb(t *testing.T, dist, folder string) string {
	run(t, folder, nil, "sh", "-c", "mkdir -p var/lib/dpkg/updates var/lib/dpkg/info && touch var/lib/dpkg/status")
	run(t, folder, nil, "dpkg", "--root", folder, "--log", "/dev/null", "--force-not-root", "--install", one(t, dist, "*.deb"))
	return filepath.Join(folder, "usr/bin/deckhand")
}

func fromRPM(t *testing.T, dist, folder string) string {
	run(t, folder, nil, "rpm", "--install", "--dbpath", filepath.Join(folder, "db"), "--badreloc", "--relocate", "/usr="+folder,
		one(t, dist, "*.rpm"))
	return filepath.Join(folder, "bin/deckhand")
}

func fromBundle(t *testing.T, dist, folder string) string {
	archive, err := zip.OpenReader(one(t, dist, "*.mcpb"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if err := os.CopyFS(folder, archive); err != nil {
		t.Fatal(err)
	}
	var manifest struct {
		Server struct {
			Config struct {
				Command string
				Args    []string
			} `json:"mcp_config"`
		}
	}
	filled := strings.NewReplacer("${__dirname}", folder, "${user_config.tools}", "browser").
		Replace(run(t, folder, nil, "cat", "manifest.json"))
	if err := json.Unmarshal([]byte(filled), &manifest); err != nil {
		t.Fatal(err)
	}
	opensAPage(t, folder, nil, append([]string{manifest.Server.Config.Command}, manifest.Server.Config.Args...)...)
	return manifest.Server.Config.Command
}

func TestFromAFreshClone(t *testing.T) {
	folder := testkit.ShortTempDir(t)
	clone := filepath.Join(folder, "clone")
	run(t, "../..", nil, "git", "clone", "--quiet", ".", clone)
	run(t, clone, []string{"GOBIN=" + folder, "GOFLAGS=-trimpath"}, "go", "install", "./cmd/deckhand")
	run(t, folder, nil, "rm", "-rf", clone)
	doesItsJob(t, folder, filepath.Join(folder, "deckhand"))
}
