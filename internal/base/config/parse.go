package config

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/deckhand/deckhand/internal/base/urlmatch"
)

// Set parses text into the setting. Relative paths are taken from dir.
func (k Key) Set(s *Settings, text, dir string) error {
	switch field := k.in(s).Addr().Interface().(type) {
	case *bool:
		return parseSwitch(text, field)
	case *int:
		value, err := strconv.Atoi(text)
		if err != nil || value < 0 {
			return fmt.Errorf("expected a whole number, got %q", text)
		}
		*field = value
	case *time.Duration:
		value, err := time.ParseDuration(text)
		if err != nil || value < 0 {
			return fmt.Errorf("expected a duration with its unit, such as 30s or 5m, got %q", text)
		}
		*field = value
	case *[]string:
		return k.setItems(s, k.split(text), dir)
	case *string:
		value, err := k.parseItem(text, dir)
		if err != nil {
			return err
		}
		*field = value
	}
	return nil
}

func (k Key) setItems(s *Settings, items []string, dir string) error {
	field, isList := k.in(s).Addr().Interface().(*[]string)
	if !isList {
		return errors.New("expected one value, not a list")
	}
	*field = nil
	for _, item := range items {
		value, err := k.parseItem(item, dir)
		if err != nil {
			return err
		}
		*field = append(*field, value)
	}
	return nil
}

func (k Key) split(text string) []string {
	switch k.kind {
	case "words":
		return splitFlags(text)
	case "headers":
		return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	case "requests":
		return strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == ',' || r == '\n' })
	case "paths":
		return slices.DeleteFunc(filepath.SplitList(text), func(path string) bool { return path == "" })
	default:
		return splitList(text)
	}
}

func (k Key) parseItem(text, dir string) (string, error) {
	if text == "" {
		return "", nil
	}
	switch k.kind {
	case "name":
		return text, CheckName(text)
	case "program":
		if !strings.ContainsAny(text, `/\`) {
			return text, nil // to be looked up on the PATH
		}
		return AbsPath(text, dir), nil
	case "model":
		if !strings.ContainsAny(text[:1], `.~/\`) && !filepath.IsAbs(text) {
			return text, nil // a name on the hub
		}
		return AbsPath(text, dir), nil
	case "path", "paths":
		return AbsPath(text, dir), nil
	case "size":
		_, _, err := ParseSize(text)
		return text, err
	case "domains":
		return urlmatch.Parse(text)
	case "headers":
		_, err := ParseHeader(text)
		return text, err
	case "writes":
		if !slices.Contains([]string{WritesAllow, WritesAsk, WritesDeny}, text) {
			return "", fmt.Errorf("expected allow, ask or deny, got %q", text)
		}
	case "requests":
		_, err := urlmatch.ParseRequestPattern(text)
		return strings.TrimSpace(text), err
	case "proxy":
		return parseProxy(text)
	case "grid":
		// The text may hold a password, so the error does not repeat it.
		if grid, err := url.Parse(text); err != nil || grid.Hostname() == "" || grid.Scheme != "http" && grid.Scheme != "https" {
			return "", errors.New("expected a URL such as http://hub.example:4444")
		}
	case "level":
		if new(slog.Level).UnmarshalText([]byte(text)) != nil {
			return "", fmt.Errorf("expected debug, info, warn or error, got %q", text)
		}
	}
	return text, nil
}

func parseSwitch(text string, into *bool) error {
	switch strings.ToLower(text) {
	case "true", "1", "yes", "on":
		*into = true
	case "false", "0", "no", "off":
		*into = false
	default:
		return fmt.Errorf("expected true or false, got %q", text)
	}
	return nil
}

func parseProxy(text string) (string, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	// The text may hold a password, so the error does not repeat it.
	proxy, err := url.Parse(text)
	if err != nil || proxy.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5"}, proxy.Scheme) {
		return "", errors.New("expected http://host:port, https://host:port or socks5://host:port")
	}
	return text, nil
}

const maxNameLength = 64

// CheckName refuses the name of a session, profile or secret that could not be a file's name everywhere.
func CheckName(name string) error {
	allowed := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r) }
	if name == "" || len(name) > maxNameLength || strings.ContainsAny(name[:1], ".-") ||
		strings.ContainsFunc(name, func(r rune) bool { return !allowed(r) }) {
		return fmt.Errorf("%.70q is not a name: use up to %d letters, digits, '-', '_' and '.', starting with a letter or digit",
			name, maxNameLength)
	}
	return nil
}

// MaxViewportSide bounds a viewport, above which browsers fail to paint.
const MaxViewportSide = 10000

// ParseSize reads "1280x720" or "1280,720".
func ParseSize(text string) (width, height int, err error) {
	sides := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("xX, ", r) })
	if len(sides) == 2 {
		width, _ = strconv.Atoi(sides[0])
		height, _ = strconv.Atoi(sides[1])
	}
	if min(width, height) < 1 || max(width, height) > MaxViewportSide {
		return 0, 0, fmt.Errorf("expected a size such as 1280x720, got %q", text)
	}
	return width, height, nil
}

// AbsPath expands a leading ~ and resolves path against dir.
func AbsPath(path, dir string) string {
	if rest, found := strings.CutPrefix(path, "~"); found && (rest == "" || os.IsPathSeparator(rest[0])) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// splitFlags splits at spaces outside quotes. A word that is no flag continues the flag before it,
// so that --host-resolver-rules=MAP a b survives having lost its quotes to a shell.
func splitFlags(text string) []string {
	var quote rune
	words := strings.FieldsFunc(strings.Map(func(r rune) rune {
		switch {
		case r == quote:
			quote = 0
			return -1
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
			return -1
		case quote == 0 && unicode.IsSpace(r):
			return 0
		}
		return r
	}, text), func(r rune) bool { return r == 0 })
	var flags []string
	for _, word := range words {
		if last := len(flags) - 1; last >= 0 && !strings.HasPrefix(word, "-") && strings.Contains(flags[last], "=") {
			flags[last] += " " + word
		} else {
			flags = append(flags, word)
		}
	}
	return flags
}
