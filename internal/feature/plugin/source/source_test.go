package source_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/plugin/source"
)

// tarOf has the headers, and no file's content.
func tarOf(headers ...tar.Header) []byte {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, header := range headers {
		_ = archive.WriteHeader(&header)
	}
	_, _ = archive.Close(), compressed.Close()
	return out.Bytes()
}

// zipOf has one entry, whose header may lie about its size.
func zipOf(name string, declared uint64, content string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	file, _ := archive.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: declared, CompressedSize64: uint64(len(content))})
	_, _ = file.Write([]byte(content))
	_ = archive.Close()
	return out.Bytes()
}

// unpack fails the test if anything appears beside the plugin's folder.
func unpack(t *testing.T, data []byte) error {
	t.Helper()
	parent := t.TempDir()
	dir := filepath.Join(parent, "plugin")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	err := source.Unpack(data, dir)
	if entries, _ := os.ReadDir(parent); len(entries) != 1 {
		t.Errorf("beside the folder there is now %v", entries)
	}
	return err
}

func TestUnpackRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"a parent":        {tarOf(tar.Header{Name: "a/../../out"}), "outside"},
		"an absolute one": {tarOf(tar.Header{Name: filepath.Join(t.TempDir(), "out")}), "outside"},
		"backslashes":     {zipOf(`..\out`, 0, ""), "outside"},
		"a symbolic link": {
			tarOf(tar.Header{Name: "up", Typeflag: tar.TypeSymlink, Linkname: ".."}, tar.Header{Name: "up/out"}),
			"is a link",
		},
		"a hard link":     {tarOf(tar.Header{Name: "twin", Typeflag: tar.TypeLink, Linkname: "../out"}), "is a link"},
		"a huge file":     {tarOf(tar.Header{Name: "big", Size: 1 << 40}), "100 MB"},
		"a size past int": {zipOf("big", 1<<63+1, ""), ""},
		"a false size":    {zipOf("big", 1, "more than one byte"), "not a valid zip"},
		"many entries":    {tarOf(slices.Repeat([]tar.Header{{Name: "a/", Typeflag: tar.TypeDir}}, 10_001)...), "10000 files"},
		"deep folders":    {tarOf(tar.Header{Name: strings.Repeat("a/", 40) + "b"}), "deep"},
		"a torn download": {tarOf(tar.Header{Name: "index.ts", Size: 5}), "unexpected EOF"},
	} {
		if err := unpack(t, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(tarOf(tar.Header{Name: "a/index.ts"}))
	f.Add(zipOf("a/../index.ts", 2, "hi"))
	f.Fuzz(func(t *testing.T, data []byte) { _ = unpack(t, data) })
}

func TestParse(t *testing.T) {
	dir := t.TempDir()
	for given, want := range map[string]source.Source{
		".":                                    {Kind: source.Local, Address: dir},
		"github:acme/shop#v2":                  {Kind: source.Git, Address: "https://github.com/acme/shop", Version: "v2"},
		"https://github.com/acme/shop":         {Kind: source.Git, Address: "https://github.com/acme/shop"},
		"git@git.test:acme/shop.git":           {Kind: source.Git, Address: "git@git.test:acme/shop.git"},
		"git+https://git.test/shop":            {Kind: source.Git, Address: "https://git.test/shop"},
		"https://github.com/a/b/x/shop.tar.gz": {Kind: source.Archive, Address: "https://github.com/a/b/x/shop.tar.gz"},
		"@acme/shop@next":                      {Kind: source.NPM, Address: "@acme/shop", Version: "next"},
	} {
		if got, err := source.Parse(given, dir); got != want || err != nil || given != "." && got.Name() != "shop" {
			t.Errorf("%s is %#v, named %s, %v", given, got, got.Name(), err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"@acme/shop@1", "https://ann:word@git.test/Shop.git#v1", "github:a/b"} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, given string) {
		if parsed, err := source.Parse(given, dir); err == nil && strings.ContainsAny(parsed.Name(), `/\.`) {
			t.Errorf("%q is named %q", parsed, parsed.Name())
		}
	})
}
