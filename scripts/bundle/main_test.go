package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	root, err := moduleRoot()
	if err != nil {
		t.Fatal(err)
	}
	err = generate(root, func(name string, want []byte) error {
		got, err := os.ReadFile(filepath.Join(root, name))
		if !bytes.Equal(got, want) {
			t.Errorf("%s is stale; run make generate", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
