package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/deckhand/deckhand/internal/base/store"
)

// A Flag is a setting given on the command line.
type Flag struct {
	Key   Key
	Value string
}

// Sources is where settings come from.
type Sources struct {
	Home    store.Home
	WorkDir string
	Getenv  func(string) string
	Flags   []Flag
	// Overlay is the file given with --config.
	Overlay string
	// Sections are the top-level keys that a subsystem reads for itself, with [File.Section].
	Sections []string
}

// Defaults returns the settings of a user who has set nothing.
func Defaults() Settings {
	var settings Settings
	for _, key := range Keys() {
		if key.Default != "" {
			_ = key.Set(&settings, key.Default, "") // a test parses every default
		}
	}
	return settings
}

// Load resolves the settings. An error names the file and line, the variable or the flag.
func Load(from Sources) (Settings, error) {
	settings := Defaults()
	if from.Overlay != "" {
		settings.ConfigFile = AbsPath(from.Overlay, from.WorkDir)
	}
	files, err := OpenAll(from.Home, settings.ConfigFile)
	if err != nil {
		return settings, err
	}
	if settings.ConfigFile != "" && files[len(files)-1].isExecMCPs(from.Sections) {
		settings.Tools = []string{"ssh"}
	}
	for _, file := range files {
		if err := file.apply(&settings, from.Sections); err != nil {
			return settings, err
		}
	}
	for _, key := range Keys() {
		if text := from.Getenv(key.Variable()); text != "" {
			if err := settings.setExplicitly(key, text, from.WorkDir); err != nil {
				return settings, fmt.Errorf("%s: %w", key.Variable(), err)
			}
		}
	}
	given := map[string]string{}
	for _, flag := range from.Flags {
		if earlier := given[flag.Key.Name]; earlier != "" && flag.Key.addsUp() {
			flag.Value = earlier + flag.Key.separator() + flag.Value
		}
		given[flag.Key.Name] = flag.Value
		if err := settings.setExplicitly(flag.Key, flag.Value, from.WorkDir); err != nil {
			return settings, fmt.Errorf("%s: %w", flag.Key.Flag(), err)
		}
	}
	if settings.Isolated && settings.Profile != "" && settings.IsExplicit("isolated") == settings.IsExplicit("profile") {
		return settings, errors.New("isolated and profile exclude each other; set one")
	}
	switch {
	case settings.Grid == "" || settings.CDP == "":
	case settings.IsExplicit("grid") == settings.IsExplicit("cdp"):
		return settings, errors.New("grid and cdp exclude each other; set one")
	case settings.IsExplicit("grid"):
		settings.CDP = ""
	default:
		settings.Grid = ""
	}
	if settings.IsExplicit("profile") {
		settings.Isolated = false
	}
	if settings.Downloads == "" {
		settings.Downloads = from.Home.Path("downloads")
	}
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"} {
		if value := from.Getenv(name); value != "" {
			settings.Display = append(settings.Display, name+"="+value)
		}
	}
	settings.ProxyEnv = readProxyEnv(from.Getenv)
	return settings, nil
}

// OpenAll opens the home's config.yaml, which may be absent, and then the overlay, if one is named.
func OpenAll(home store.Home, overlay string) ([]*File, error) {
	own, err := OpenHome(home)
	if err != nil || overlay == "" {
		return []*File{own}, err
	}
	given, err := Open(overlay)
	return []*File{own, given}, err
}

// OpenHome opens the home's config.yaml, or an empty file in its place.
func OpenHome(home store.Home) (*File, error) {
	path := home.Path("config.yaml")
	file, err := Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return parseFile(path, "")
	}
	return file, err
}

// With returns the settings with one more of them set, as by its flag.
func (s Settings) With(name, text, dir string) (Settings, error) {
	key, known := FindKey(name)
	if !known {
		return s, UnknownKey(name)
	}
	s.Explicit = slices.Clone(s.Explicit)
	err := s.setExplicitly(key, text, dir)
	return s, err
}

func (s *Settings) setExplicitly(key Key, text, dir string) error {
	if !s.IsExplicit(key.Name) {
		s.Explicit = append(s.Explicit, key.Name)
	}
	return key.Set(s, text, dir)
}

// isExecMCPs reports whether a file names servers and sets nothing else, so that it can only be meant for the ssh toolset.
func (f *File) isExecMCPs(sections []string) bool {
	for name := range f.entries() {
		if !slices.Contains(sections, name.Value) {
			return false
		}
	}
	return f.Section("ssh_hosts") != nil || f.Section("ssh_hosts_includes") != nil
}

func (f *File) apply(settings *Settings, sections []string) error {
	for name, value := range f.entries() {
		if name.Value == versionKey || slices.Contains(sections, name.Value) {
			continue
		}
		key, known := FindKey(name.Value)
		if !known {
			return fmt.Errorf("%s line %d: %w", f.Path, name.Line, UnknownKey(name.Value))
		}
		if err := key.setNode(settings, value, filepath.Dir(f.Path)); err != nil {
			return fmt.Errorf("%s line %d: %s: %w", f.Path, value.Line, name.Value, err)
		}
	}
	return nil
}

// ApplyKey reads one setting, if the file has it.
func (f *File) ApplyKey(name string, settings *Settings) error {
	for written, value := range f.entries() {
		if key, known := FindKey(written.Value); known && key.Name == name {
			return key.setNode(settings, value, filepath.Dir(f.Path))
		}
	}
	return nil
}

func (k Key) setNode(settings *Settings, node *yaml.Node, dir string) error {
	if node.Alias != nil {
		node = node.Alias
	}
	switch {
	case node.ShortTag() == "!!null":
		return nil
	case node.Kind == yaml.ScalarNode:
		return k.Set(settings, node.Value, dir)
	}
	var items []string
	if node.Decode(&items) != nil {
		return errors.New("expected a value or a list of values")
	}
	return k.setItems(settings, items, dir)
}
