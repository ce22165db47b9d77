package plugins_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/deckhand/deckhand/internal/testkit"
)

func archives(t *testing.T, files map[string]string) (tarball, zipped []byte) {
	t.Helper()
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	var first, second bytes.Buffer
	compressed := gzip.NewWriter(&first)
	asTar, asZip := tar.NewWriter(compressed), zip.NewWriter(&second)
	if err := errors.Join(asTar.AddFS(tree), asTar.Close(), compressed.Close(), asZip.AddFS(tree), asZip.Close()); err != nil {
		t.Fatal(err)
	}
	return first.Bytes(), second.Bytes()
}

func TestInstallFromArchivesAndNPM(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	marker := filepath.Join(user.WorkDir, "script-ran")
	index := "import word from 'word';\n" + pluginOf("shop", "", "site.command('hello', { handler: () => word })")
	tarball, zipped := archives(t, map[string]string{
		"package/package.json":               fmt.Sprintf(`{"scripts": {"postinstall": "touch %s"}}`, marker),
		"package/index.ts":                   index,
		"package/node_modules/word/index.js": "module.exports = 'packed'",
	})
	sum := sha512.Sum512(tarball)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/@acme/shop" && r.Header.Get("Authorization") != "Bearer hush" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		switch r.URL.Path {
		case "/@acme/shop":
			fmt.Fprintf(w, `{"dist-tags": {"latest": "1.0.0"}, "versions": {
				"1.0.0": {"dist": {"tarball": "http://%[1]s/shop.tgz", "integrity": "sha512-%[2]s"}},
				"0.9.0": {"dist": {"tarball": "http://%[1]s/shop.zip", "integrity": "sha512-%[2]s"}}}}`,
				r.Host, base64.StdEncoding.EncodeToString(sum[:]))
		case "/shop.tgz":
			_, _ = w.Write(tarball)
		case "/shop.zip":
			_, _ = w.Write(zipped)
		case "/page.zip":
			fmt.Fprint(w, "<html>Sign in first")
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	token := strings.TrimPrefix(server.URL, "http:") + "/:_authToken=${WORD}\r\n"
	user.Env = append(user.Env, "WORD=hush")
	user.Write(".npmrc", "@acme:registry = "+server.URL+"/ ; ours\n"+token)
	fails(user, line("plugin", "install", "@acme/shop"), "HTTP 401")
	user.Write("../.npmrc", "\ufeff"+token)
	user.Env = append(user.Env, "npm_config_registry="+server.URL)

	fails(user, line("plugin", "install", "@acme/shop"), "adds deckhand shop hello", "--yes")
	for source, want := range map[string]string{
		"@acme/shop@0.9.0": "integrity", "@acme/shop@^1": "ranges", "absent": "no such package",
		server.URL + "/page.zip": "no zip", "./absent": "no file or folder",
	} {
		fails(user, line("plugin", "install", source, "--yes"), want)
	}
	if left, _ := os.ReadDir(filepath.Join(user.Home, "plugins")); len(left) > 0 {
		t.Errorf("installs that failed left %v", left)
	}
	onDisk := "file://" + user.Write("shop.tar.gz", string(tarball))
	for _, source := range []string{"@acme/shop", server.URL + "/shop.zip?token=hush", onDisk} {
		testkit.Lacks(t, user.Run("plugin", "install", source, "--yes", "--force")+user.Run("plugin", "list", "--json"), "hush")
		testkit.Contains(t, user.Run("shop", "hello"), "packed")
	}
	fails(user, line("plugin", "install", "@acme/shop", "--yes"), "already", "--force")
	fails(user, line("plugin", "install", "@acme/shop", "--yes", "--name", "twin"), "taken by the plugin shop")
	user.Run("plugin", "reload", "shop")
	user.Run("plugin", "uninstall", "shop")
	for _, path := range []string{marker, filepath.Join(user.Home, "plugins", "shop")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is there", path)
		}
	}
	fails(user, line("shop", "hello"), "Unknown command")
	user.Write("../.deckhand/sites/shop.plugin/storage.json", "{}")
	fails(user, line("plugin", "install", "@acme/shop"),
		"take over the logins and storage that a session or an earlier plugin left for shop")

	user.Env = append(user.Env, "npm_config_registry=", "PATH="+user.WorkDir)
	fails(user, line("plugin", "install", "absent"), "--registry")
	if err := os.Chmod(user.Write("npm", "#!/bin/sh\necho "+server.URL), 0o700); err != nil {
		t.Fatal(err)
	}
	fails(user, line("plugin", "install", "absent"), "no such package")
}

func TestInstallFromGit(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	git := func(args string) {
		cmd := exec.Command("git", strings.Fields("-c user.name=test -c user.email=test@shop.test "+args)...)
		cmd.Dir, cmd.Env = filepath.Join(user.WorkDir, "shop.git"), user.Env
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	user.Write("shop.git/index.ts", greeter("shop", "first"))
	for _, args := range []string{"init", "add .", "commit -m first", "tag v1"} {
		git(args)
	}
	user.Write("shop.git/index.ts", greeter("shop", "second"))
	git("commit -am second")
	user.Run("plugin", "install", "./shop.git#v1", "--yes")
	testkit.Contains(t, user.Run("shop", "hello"), "first")
	user.Run("plugin", "install", "file://"+filepath.Join(user.WorkDir, "shop.git"), "--yes", "--force")
	fails(user, line("plugin", "install", "./shop.git#v9", "--yes", "--force"), "could not clone", "v9")
	testkit.Contains(t, user.Run("shop", "hello"), "second")
}

func TestPluginFolders(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	user.WorkDir = filepath.Dir(user.Write("app/README", ""))
	user.Write("../../.deckhand/plugins/own/index.ts", greeter("own", "own"))
	user.Write("../../.xcli/plugins/twin/index.ts",
		"import { word } from '../shared/word.js';\n"+pluginOf("twin", "", "site.command('hello', { handler: () => word })"))
	user.Write("../../.xcli/plugins/shared/word.ts", "export const word: string = 'first'")
	user.Write("../../.xbrowser/plugins/twin/index.ts", greeter("twin", "second"))
	user.Write("../../.xbrowser/plugins/broken/index.ts", "export default (")
	user.Write(".xcli/plugins/here/index.ts", greeter("here", "trusted"))
	user.Write("../.xcli/plugins/above/index.ts", greeter("above", "trusted"))

	user.Run("session", "list")
	user.Run("close && tabs")
	if _, err := os.Stat(filepath.Join(user.Home, "plugins", ".index.json")); err == nil {
		t.Error("a built-in command looked at the plugins")
	}
	testkit.Contains(t, user.Run("own", "hello")+user.Run("twin", "hello"), "own", "first")
	fails(user, line("broken", "hello"), "does not load", "index.ts:1")
	fails(user, line("mcp", "--tools", "here"), "plugin trust here")
	testkit.Contains(t, user.Run("plugin", "list"), "deckhand twin hello", "does not load", "plugin trust above")
	for _, name := range []string{"here", "above"} {
		fails(user, line(name, "hello"), "SECURITY_DENY", "plugin trust "+name)
		fails(user, line("plugin", "trust", name), "--yes")
		user.Run("plugin", "trust", name, "--yes")
	}
	user.Write(".xcli/plugins/here/index.ts", greeter("here", "pulled since"))
	testkit.Contains(t, user.Run("here", "hello"), "trusted")
	user.Agent("--tools", "all").Fails("SECURITY_DENY", "plugin trust", testkit.Args{"name": "here", "yes": true})
	user.WorkDir = filepath.Dir(user.Write("../other/README", ""))
	testkit.Contains(t, user.Run("above", "hello"), "trusted")
	for _, args := range [][]string{{"here", "hello"}, {"above hello && here hello"}, {"mcp", "--tools", "here"}} {
		fails(user, args, "SECURITY_DENY", "another project")
	}
	user.Agent("--tools", "all").Fails("SECURITY_DENY", "here_hello", nil)
	user.Run("plugin", "install", "../app/.xcli/plugins/here", "--yes")
	testkit.Contains(t, user.Run("here", "hello"), "pulled since")

	user.Write("../../.deckhand/plugins/own/index.ts", greeter("own", "edited"))
	testkit.Contains(t, user.Run("own", "hello"), "edited")
	user.Write("../../.deckhand/plugins/own/index.ts",
		strings.Replace(greeter("own", "greedy"), `"own",`, `"own", domains: ["bank.test"],`, 1))
	fails(user, line("own", "hello"), "asks to reach bank.test", "plugin trust own")
	user.Run("plugin", "trust", "own", "--yes")
	testkit.Contains(t, user.Run("own", "hello"), "greedy")
	testkit.Contains(t, user.Run("plugin", "uninstall", "twin"), "its files are still in")
	fails(user, line("twin", "hello"), "Unknown command")
}
