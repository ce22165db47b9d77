// Package source brings a plugin's files to this machine: from git, an archive or npm. It runs none of them.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

const maxDownloadSize = 50 << 20

// A Kind is a way to get a plugin.
type Kind string

// The kinds.
const (
	Local   Kind = "local" // a folder or one file, which is used where it is
	Git     Kind = "git"
	Archive Kind = "url"
	NPM     Kind = "npm"
)

// A Source is where a plugin comes from.
type Source struct {
	Kind Kind
	// Address is an absolute path, a URL, or a package's name.
	Address string
	// Version is a branch or tag of git's, or a version or tag of npm's.
	Version string
}

var archiveSuffixes = [...]string{".tar.gz", ".tgz", ".tar", ".zip"}

func withoutArchiveSuffix(name string) string {
	for _, suffix := range archiveSuffixes {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// Parse works out the kind of source from its form and from what is on the disk. Relative paths start from workDir.
func Parse(given, workDir string) (Source, error) {
	address, ref, _ := strings.Cut(given, "#")
	bare, _, _ := strings.Cut(address, "?")
	isArchive, local := withoutArchiveSuffix(bare) != bare, config.AbsPath(given, workDir)
	_, statErr := os.Stat(local)
	repository := regexp.MustCompile(`^(?:github:|(?:https://)?github\.com/)([\w.-]+/[\w.-]+)/?$`).FindStringSubmatch(address)
	if repository != nil && statErr != nil {
		return Source{Git, "https://github.com/" + repository[1], ref}, nil
	}
	isURL := regexp.MustCompile(`^(https?|file)://`).MatchString(address)
	name := regexp.MustCompile(`^(?:npm:)?((?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*)(?:@(.+))?$`).FindStringSubmatch(given)
	switch {
	case isGitAddress(address):
		address = strings.TrimPrefix(address, "git+")
		if !strings.Contains(address, ":") {
			address = config.AbsPath(address, workDir)
		}
		return Source{Git, address, ref}, nil
	case isURL:
		return Source{Kind: Archive, Address: address}, nil
	case given != "" && statErr == nil && isArchive:
		return Source{Kind: Archive, Address: local}, nil
	case given != "" && statErr == nil:
		return Source{Kind: Local, Address: local}, nil
	case name != nil && !isArchive && path.Ext(name[1]) != ".ts":
		return Source{NPM, name[1], name[2]}, nil
	}
	return Source{}, errcode.Errorf(errcode.NotFound,
		"%.200q is no file or folder, and no git repository, archive URL or npm package by its form", given)
}

func isGitAddress(address string) bool {
	return strings.HasSuffix(strings.TrimSuffix(address, "/"), ".git") ||
		strings.HasPrefix(address, "git+") || strings.HasPrefix(address, "git@")
}

// Name is what the plugin is called unless a person says otherwise.
func (s Source) Name() string {
	address, _, _ := strings.Cut(filepath.ToSlash(s.Address), "?")
	name := path.Base(strings.TrimSuffix(strings.TrimSuffix(address, "/"), "/.git"))
	if s.Kind == Local && strings.HasPrefix(name, "index.") {
		name = path.Base(path.Dir(address))
	}
	name = regexp.MustCompile(`\.(git|[cm]?[jt]s)$`).ReplaceAllString(withoutArchiveSuffix(name), "")
	return strings.Trim(regexp.MustCompile(`[^a-z0-9_]+`).ReplaceAllString(strings.ToLower(name), "-"), "-_")
}

// String leaves out what may be a credential.
func (s Source) String() string {
	address := s.Address
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		parsed.User, parsed.RawQuery = nil, ""
		address = parsed.String()
	} else if strings.Contains(address, "://") {
		address = redact.Credentials(address)
	}
	if s.Version == "" {
		return address
	}
	return address + map[Kind]string{Git: "#", NPM: "@"}[s.Kind] + s.Version
}

// A Fetcher gets the files of any source that is not [Local].
type Fetcher struct {
	// Registry is npm's address. With none, npm's configuration for WorkDir has it.
	Registry, WorkDir string
	// Proxy chooses the proxy for an address.
	Proxy func(*url.URL) (*url.URL, error)
}

// Fetch fills the empty folder dir, and returns the folder in it that is the plugin.
func (f Fetcher) Fetch(ctx context.Context, s Source, dir string) (string, error) {
	var data []byte
	var err error
	switch s.Kind {
	case Git:
		return dir, clone(ctx, s, dir)
	case NPM:
		data, err = f.tarball(ctx, s)
	default:
		data, err = f.archive(ctx, s.Address)
	}
	if err != nil {
		return "", err
	}
	if err := Unpack(data, dir); err != nil {
		return "", errcode.Invalid("cannot unpack %s: %v", s, err)
	}
	// Most archives hold one folder, which holds the files.
	entries, err := os.ReadDir(dir)
	if len(entries) == 1 && entries[0].IsDir() {
		return filepath.Join(dir, entries[0].Name()), nil
	}
	return dir, err
}

func (f Fetcher) archive(ctx context.Context, address string) ([]byte, error) {
	if strings.HasPrefix(address, "http") {
		return f.download(ctx, address, "*/*", "")
	}
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "file" {
		address = parsed.Path
		if filepath.VolumeName(strings.TrimPrefix(address, "/")) != "" { // as in file:///C:/plugin.zip
			address = address[1:]
		}
	}
	file, err := os.Open(address)
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = readBounded(file)
	}
	if err != nil {
		return nil, errcode.Invalid("cannot read %s: %v", address, textfile.Cause(err))
	}
	return data, nil
}

func readBounded(from io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxDownloadSize+1))
	if len(data) > maxDownloadSize {
		return nil, fmt.Errorf("it is larger than %d MB", maxDownloadSize>>20)
	}
	return data, err
}

func (f Fetcher) download(ctx context.Context, address, accept, authorization string) ([]byte, error) {
	name := Source{Address: address}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errcode.Invalid("%.200q is no web address", name)
	}
	request.Header.Set("Accept", accept)
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	// With compression on, a tarball that is served as gzip-encoded would no longer fit its digest.
	transport := &http.Transport{DisableCompression: accept == "*/*", DisableKeepAlives: true}
	transport.Proxy = func(r *http.Request) (*url.URL, error) { return f.Proxy(r.URL) }
	response, err := (&http.Client{Transport: transport}).Do(request)
	var data []byte
	if err == nil {
		defer response.Body.Close()
		if status := response.StatusCode; status == http.StatusNotFound {
			return nil, errcode.Errorf(errcode.NotFound, "%s answered with HTTP 404", name)
		} else if status != http.StatusOK {
			return nil, errcode.Errorf(errcode.Network, "%s answered with HTTP %d", name, status)
		}
		data, err = readBounded(response.Body)
	}
	if wrapped, is := errors.AsType[*url.Error](err); is {
		err = wrapped.Err
	}
	if err != nil {
		return nil, errcode.Errorf(errcode.Network, "%s was not downloaded: %v", name, err)
	}
	return data, nil
}
