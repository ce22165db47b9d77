package extension

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/driver/browser/relay"
)

type hostManifest struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	AllowedOrigins []string `json:"allowed_origins"`
}

// Write makes the browser start program as the host.
func (r Registration) Write(program string) error {
	manifest, err := json.MarshalIndent(hostManifest{relay.HostName, "deckhand", program, "stdio", []string{relay.Origin}}, "", "  ")
	if err == nil && r.System {
		err = os.MkdirAll(filepath.Dir(r.Manifest), 0o755)
	}
	if err == nil {
		err = store.WriteFile(r.Manifest, append(manifest, '\n'))
	}
	if err == nil {
		err = os.Chmod(r.Manifest, 0o644)
	}
	if err == nil && r.Key != "" {
		err = setKey(r.Key, r.Manifest)
	}
	return r.explain("write", err)
}

// Remove reports whether there was anything to remove.
func (r Registration) Remove() (found bool, err error) {
	if r.Key != "" {
		err = deleteKey(r.Key)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = os.Remove(r.Manifest)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, r.explain("remove", err)
}

func (r Registration) explain(verb string, err error) error {
	switch {
	case err == nil:
		return nil
	case r.System && errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("only an administrator may %s %s; run this as one, or leave out --system", verb, r.Manifest)
	}
	return fmt.Errorf("cannot %s %s: %w", verb, r.Manifest, textfile.Cause(err))
}

// Check says why the browser could not start the host from here. Otherwise it returns the host's path.
func (r Registration) Check() (program string, err error) {
	if r.Key != "" {
		if named, err := readKey(r.Key); err != nil || named != r.Manifest {
			return "", fmt.Errorf("the registry key %s does not name %s", r.Key, r.Manifest)
		}
	}
	var manifest hostManifest
	text, err := os.ReadFile(r.Manifest)
	if err != nil {
		return "", fmt.Errorf("%s: %w", r.Manifest, textfile.Cause(err))
	}
	if json.Unmarshal(text, &manifest) != nil || manifest.Name != relay.HostName ||
		!slices.Contains(manifest.AllowedOrigins, relay.Origin) {
		return "", fmt.Errorf("%s is damaged", r.Manifest)
	}
	if _, err := exec.LookPath(manifest.Path); err != nil {
		return "", fmt.Errorf("%s names %s, which cannot be run", r.Manifest, manifest.Path)
	}
	return manifest.Path, nil
}
