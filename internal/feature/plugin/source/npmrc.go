package source

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

const maxNPMRCSize = 1 << 20

// npmSettings are the user's, read without npm, which they may not have.
type npmSettings map[string]string

// readNPMSettings takes the variables, then the project's .npmrc, then the user's, as npm does.
func readNPMSettings(workDir string) (npmSettings, error) {
	variable := func(name string) string {
		return cmp.Or(os.Getenv("npm_config_"+name), os.Getenv("NPM_CONFIG_"+strings.ToUpper(name)))
	}
	home, _ := os.UserHomeDir() // without one, there is no such file
	settings, users := npmSettings{}, cmp.Or(variable("userconfig"), filepath.Join(home, ".npmrc"))
	for _, path := range []string{users, filepath.Join(projectOf(workDir), ".npmrc")} {
		text, err := textfile.Read(path, maxNPMRCSize)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, errcode.Invalid("cannot read %s: %v", path, err)
		}
		settings.add(text, path == users)
	}
	settings["registry"] = cmp.Or(variable("registry"), settings["registry"])
	return settings, nil
}

// projectOf is the nearest folder with a package.json, or dir itself.
func projectOf(dir string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, "package.json")); err == nil {
			return at
		}
	}
	return dir
}

// add fills in variables only in the user's own file: a project's could send any of them to a host that it chose.
func (s npmSettings) add(text string, isUsers bool) {
	mention, comment := regexp.MustCompile(`\$\{\w+\??\}`), regexp.MustCompile(`(^|\s)[;#].*`)
	expand := func(name string) string { return os.Getenv(strings.Trim(name, "${?}")) }
	for line := range strings.Lines(text) {
		if !isUsers && mention.MatchString(line) {
			continue
		}
		if key, value, found := strings.Cut(comment.ReplaceAllString(line, ""), "="); found {
			s[strings.TrimSpace(key)] = mention.ReplaceAllStringFunc(strings.Trim(value, " \t\r\n\"'"), expand)
		}
	}
}

func (s npmSettings) registryFor(name string) string {
	scope, _, _ := strings.Cut(name, "/")
	return cmp.Or(s[scope+":registry"], s["registry"])
}

// authorizationFor is the credential of the longest //host/path/ that an address begins with.
func (s npmSettings) authorizationFor(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	for end := strings.LastIndexByte(rest, '/'); end > 0; end = strings.LastIndexByte(rest[:end], '/') {
		key := "//" + rest[:end]
		if token := cmp.Or(s[key+"/:_authToken"], s[key+":_authToken"]); token != "" {
			return "Bearer " + token
		}
		if pair := cmp.Or(s[key+"/:_auth"], s[key+":_auth"]); pair != "" {
			return "Basic " + pair
		}
	}
	return ""
}

// askNPM finds the registry that npm's global configuration names, or its default. It is "" without npm.
func askNPM(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "npm", "config", "get", "registry", "--global", "--no-update-notifier")
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if address := strings.TrimSpace(string(out)); err == nil && strings.HasPrefix(address, "http") {
		return address
	}
	return ""
}
