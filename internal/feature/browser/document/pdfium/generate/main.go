// Command generate writes PDFium's WebAssembly module, compressed, to the file that it is given.
//
// The module is go-pdfium's build. Importing that package would embed it uncompressed, with bindings for all of PDFium.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	source   = "github.com/klippa-app/go-pdfium@v1.21.5"
	checksum = "h1:P6dyZb5NrAau3u3R1HMSxZJtke9TogX+NhaIBkb017o="
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate OUTPUT")
	}
	if err := generate(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func generate(output string) error {
	listed, err := exec.Command("go", "mod", "download", "-json", source).Output()
	if err != nil {
		return fmt.Errorf("download %s: %w\n%s", source, err, listed)
	}
	var module struct{ Dir, Sum string }
	if err := json.Unmarshal(listed, &module); err != nil {
		return err
	}
	if module.Sum != checksum {
		return fmt.Errorf("%s has the checksum %s, and not %s", source, module.Sum, checksum)
	}
	wasm, err := os.ReadFile(filepath.Join(module.Dir, "internal", "pdfium_wasm", "pdfium.wasm"))
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err = writer.Write(wasm)
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	return os.WriteFile(output, packed.Bytes(), 0o644)
}
