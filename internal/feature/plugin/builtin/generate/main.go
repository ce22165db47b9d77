// Command generate compiles the built-in plugin into a folder, as `create` and `plugin install` would.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/feature/plugin/sandbox"
	"github.com/deckhand/deckhand/internal/feature/plugin/scaffold"
)

func main() {
	if err := generate(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func generate(into string) error {
	dir, err := os.MkdirTemp("", "deckhand-weibo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := (scaffold.Plan{Name: "wb", Template: "weibo"}).Write(dir); err != nil {
		return err
	}
	compiled, err := sandbox.Inspect(context.Background(), "", dir)
	if err != nil {
		return err
	}
	described, err := textfmt.JSON(compiled.Manifest)
	return errors.Join(err, os.MkdirAll(into, 0o755),
		os.WriteFile(filepath.Join(into, "weibo.js"), []byte(compiled.Bundle), 0o644),
		os.WriteFile(filepath.Join(into, "weibo.json"), append(described, '\n'), 0o644))
}
