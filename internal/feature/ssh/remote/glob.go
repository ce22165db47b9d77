package remote

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

// maxMatches bounds a glob, at each of its levels.
const maxMatches = 2000

// Glob expands a pattern as a shell would in dir. It lists no folder outside the boundaries, since names are content too.
func (f *Files) Glob(ctx context.Context, dir, glob string, boundaries []Boundary) ([]string, error) {
	locate := func(name string) string {
		if path.IsAbs(name) {
			return name
		}
		return cmp.Or(dir, f.home) + "/" + name
	}
	elements := strings.Split(glob, "/")
	matches, expanded := []string{""}, false
	for i, element := range elements {
		separator := "/"
		if i == len(elements)-1 {
			separator = ""
		}
		literal, match := shell.Matcher(element)
		var next []string
		for _, prefix := range matches {
			names := []string{literal}
			var err error
			switch {
			case match != nil:
				names, err = f.matchingNames(ctx, locate(prefix), match, separator != "", boundaries)
			case expanded && separator == "":
				names, err = f.existingName(locate(prefix), literal, boundaries)
			}
			if err != nil {
				return nil, err
			}
			for _, name := range names {
				next = append(next, prefix+name+separator)
			}
			if len(next) > maxMatches {
				return nil, errcode.Invalid("%.200q matches more than %d files; narrow it", glob, maxMatches)
			}
		}
		matches, expanded = next, expanded || match != nil
	}
	if !expanded {
		return nil, nil
	}
	for i, match := range matches {
		if strings.HasPrefix(match, "-") || strings.HasPrefix(match, "+") {
			matches[i] = "./" + match // or a file's name could be an option
		}
	}
	return matches, nil
}

func (f *Files) matchingNames(
	ctx context.Context, dir string, match func(string) bool, onlyFolders bool, boundaries []Boundary,
) (names []string, _ error) {
	resolved, err := f.Confine(dir, boundaries)
	if err != nil {
		return nil, err
	}
	entries, err := f.List(ctx, resolved)
	if err != nil && errcode.Of(err) != errcode.NotFound {
		return nil, err // a shell would pass over a folder that it cannot read, and so hide that the result is partial
	}
	for _, entry := range entries {
		if match(entry.Name()) && (!onlyFolders || entry.IsDir() || entry.Mode()&fs.ModeSymlink != 0) {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

func (f *Files) existingName(dir, name string, boundaries []Boundary) ([]string, error) {
	resolved, err := f.Confine(dir, boundaries)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(resolved + "/" + name); info == nil {
		return nil, err
	}
	return []string{name}, nil
}
