// Package office reads XLSX and DOCX files, and writes XLSX.
//
// It streams the XML itself. excelize would add 4 MB to the binary, and more than double the allocations at every start.
package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
)

const (
	// MaxUnpacked bounds the parts that are read, together, and the text that is taken from them.
	MaxUnpacked = 128 << 20
	// MaxCells bounds a sheet, counting the empty cells within its rows and columns.
	MaxCells = 5_000_000
	maxDepth = 200
)

// Why a file cannot be read.
var (
	ErrDamaged      = errors.New("it is damaged, or cut off")
	ErrTooLarge     = fmt.Errorf("it unpacks to more than the limit of %d MB", MaxUnpacked>>20)
	ErrTooManyCells = fmt.Errorf("it has more than the limit of %d million cells", MaxCells/1_000_000)
)

// A Package is the ZIP archive of an Office file.
type Package struct {
	parts map[string]*zip.File
	// main is the name of the workbook or the document.
	main     string
	unpacked uint64
}

// Open reads the archive's directory.
func Open(data []byte) (*Package, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, ErrDamaged
	}
	p := &Package{parts: map[string]*zip.File{}}
	for _, file := range archive.File {
		p.parts[strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/"))] = file
	}
	related, err := p.relationships("")
	if err != nil {
		return nil, err
	}
	p.main = related.ofType("officeDocument")
	for _, usual := range []string{"xl/workbook.xml", "word/document.xml"} {
		if p.parts[p.main] == nil {
			p.main = usual
		}
	}
	return p, nil
}

// IsWorkbook reports whether it is an XLSX file.
func (p *Package) IsWorkbook() bool { return p.hasMain("workbook") }

// IsDocument reports whether it is a DOCX file.
func (p *Package) IsDocument() bool {
	return p.hasMain("document") && strings.HasPrefix(p.main, "word/")
}

func (p *Package) hasMain(prefix string) bool {
	return p.parts[p.main] != nil && strings.HasPrefix(path.Base(p.main), prefix) && path.Ext(p.main) == ".xml"
}

// A visitor gets a part's tokens. The path holds the local names of the open elements, ending with that of a start or an end.
type visitor func(path []string, token xml.Token) error

// walk does nothing for a part that is missing. The ZIP reader fails on one that is longer than it is declared to be.
func (p *Package) walk(name string, visit visitor) error {
	file := p.parts[name]
	if file == nil {
		return nil
	}
	p.unpacked += min(file.UncompressedSize64, MaxUnpacked+1)
	if p.unpacked > MaxUnpacked {
		return ErrTooLarge
	}
	reader, err := file.Open()
	if err != nil {
		return ErrDamaged
	}
	defer reader.Close()
	decoder := xml.NewDecoder(reader)
	decoder.CharsetReader = charset.NewReaderLabel
	var open []string
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(open) == 0 {
			return nil
		}
		if start, is := token.(xml.StartElement); is {
			open = append(open, start.Name.Local)
		}
		_, ends := token.(xml.EndElement)
		if err != nil || len(open) > maxDepth || ends && len(open) == 0 {
			return ErrDamaged
		}
		if len(open) == 0 {
			continue
		}
		if err := visit(open, token); err != nil {
			return err
		}
		if ends {
			open = open[:len(open)-1]
		}
	}
}

// eachElement is walk for start tags only.
func (p *Package) eachElement(name string, visit func(path []string, element xml.StartElement)) error {
	return p.walk(name, func(path []string, token xml.Token) error {
		if element, is := token.(xml.StartElement); is {
			visit(path, element)
		}
		return nil
	})
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

func endsWith(path []string, parent, name string) bool {
	return len(path) > 1 && path[len(path)-1] == name && path[len(path)-2] == parent
}

type relationship struct{ id, kind, target string }

type relationships []relationship

// relationships lists the parts that a part refers to. Targets outside the archive are never followed.
func (p *Package) relationships(part string) (all relationships, err error) {
	dir, base := path.Split(part)
	err = p.eachElement(dir+"_rels/"+base+".rels", func(_ []string, element xml.StartElement) {
		target, isAbsolute := strings.CutPrefix(strings.ToLower(attribute(element, "Target")), "/")
		if !isAbsolute {
			target = path.Join(dir, target)
		}
		all = append(all, relationship{attribute(element, "Id"), path.Base(attribute(element, "Type")), target})
	})
	return all, err
}

func (all relationships) ofType(kind string) string {
	for _, one := range all {
		if one.kind == kind {
			return one.target
		}
	}
	return ""
}

func (all relationships) withID(id string) string {
	for _, one := range all {
		if one.id == id {
			return one.target
		}
	}
	return ""
}
