package pdfium

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

// Why a document cannot be read.
var (
	ErrEncrypted = errors.New("it is encrypted, and needs a password")
	ErrDamaged   = errors.New("it is damaged, or cut off")
	ErrTooLarge  = fmt.Errorf("it unpacks to more than the limit of %d MB, or is damaged", MaxMemory>>20)
)

// From fpdfview.h and fpdf_flatten.h.
const (
	errorPassword     = 4
	errorSecurity     = 5
	renderAnnotations = 0x01
	renderAsRGBA      = 0x10
	flattenSucceeded  = 1
)

const scratchSize = 64

// A Document is an open PDF. It is for one goroutine, and lasts no longer than the context that it was opened with.
type Document struct {
	PageCount int

	ctx       context.Context
	module    api.Module
	functions map[string]api.Function
	stack     [8]uint64
	handle    uint64
	// scratch is memory for out-parameters.
	scratch uint64
	// err is the first trap. The instance is unusable after it, so later calls do nothing and return 0.
	err error
}

// Open reads a PDF's structure.
func (e *Engine) Open(ctx context.Context, data []byte) (*Document, error) {
	module, err := e.runtime.InstantiateModule(ctx, e.compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize"))
	if err != nil {
		return nil, err
	}
	d := &Document{ctx: ctx, module: module, functions: map[string]api.Function{}}
	if err := d.load(data); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Document) load(data []byte) error {
	d.call("FPDF_InitLibrary")
	d.scratch = d.call("malloc", scratchSize)
	buffer := d.call("malloc", uint64(len(data)))
	if buffer == 0 || !d.module.Memory().Write(uint32(buffer), data) {
		return ErrTooLarge
	}
	d.handle = d.call("FPDF_LoadMemDocument", buffer, uint64(len(data)), 0)
	if d.handle != 0 {
		d.PageCount = d.count("FPDF_GetPageCount", d.handle)
	}
	switch code := d.call("FPDF_GetLastError"); {
	case d.err != nil:
		return d.err
	case d.handle == 0 && (code == errorPassword || code == errorSecurity):
		return ErrEncrypted
	case d.PageCount == 0:
		return ErrDamaged
	}
	return nil
}

// Close frees the instance.
func (d *Document) Close() error { return d.module.Close(context.Background()) }

// call returns the low 32 bits of the result: a pointer, an int or a float.
func (d *Document) call(name string, args ...uint64) uint64 {
	if d.err != nil {
		return 0
	}
	function := d.functions[name]
	if function == nil {
		function = d.module.ExportedFunction(name)
		d.functions[name] = function
	}
	copy(d.stack[:], args)
	if function.CallWithStack(d.ctx, d.stack[:]) != nil {
		// PDFium aborts when it gets no memory, and when a check of its own fails.
		d.err = ErrTooLarge
		return 0
	}
	return uint64(uint32(d.stack[0]))
}

// count is call for a function that returns -1 on failure.
func (d *Document) count(name string, args ...uint64) int {
	return max(int(api.DecodeI32(d.call(name, args...))), 0)
}

func (d *Document) float(name string, args ...uint64) float64 {
	return float64(api.DecodeF32(d.call(name, args...)))
}

// out is the nth float that a call has left in scratch.
func (d *Document) out(n uint32) float64 {
	value, _ := d.module.Memory().ReadFloat32Le(uint32(d.scratch) + 4*n)
	return float64(value)
}

// loadPage counts from 1. The values of a form's fields become part of the page's content.
func (d *Document) loadPage(number int) (uint64, error) {
	page := d.call("FPDF_LoadPage", d.handle, uint64(number-1))
	if page != 0 && d.call("FPDF_GetFormType", d.handle) != 0 && d.call("FPDFPage_Flatten", page, 0) == flattenSucceeded {
		d.call("FPDF_ClosePage", page)
		page = d.call("FPDF_LoadPage", d.handle, uint64(number-1))
	}
	if page == 0 && d.err == nil {
		return 0, ErrDamaged
	}
	return page, d.err
}

// Render draws a page on white, with its longer side that many pixels long.
func (d *Document) Render(number, side int) (*image.RGBA, error) {
	page, err := d.loadPage(number)
	if err != nil {
		return nil, err
	}
	defer d.call("FPDF_ClosePage", page)
	width, height := d.float("FPDF_GetPageWidthF", page), d.float("FPDF_GetPageHeightF", page)
	scale := float64(side) / max(width, height)
	if !(scale > 0) || math.IsInf(scale, 0) {
		return nil, ErrDamaged
	}
	picture := image.NewRGBA(image.Rect(0, 0, max(int(math.Round(width*scale)), 1), max(int(math.Round(height*scale)), 1)))
	columns, rows := uint64(picture.Rect.Dx()), uint64(picture.Rect.Dy())
	bitmap := d.call("FPDFBitmap_Create", columns, rows, 1)
	if bitmap == 0 {
		return nil, ErrTooLarge
	}
	defer d.call("FPDFBitmap_Destroy", bitmap)
	d.call("FPDFBitmap_FillRect", bitmap, 0, 0, columns, rows, math.MaxUint32)
	d.call("FPDF_RenderPageBitmap", bitmap, page, 0, 0, columns, rows, 0, renderAnnotations|renderAsRGBA)
	pixels, _ := d.module.Memory().Read(uint32(d.call("FPDFBitmap_GetBuffer", bitmap)), uint32(len(picture.Pix)))
	copy(picture.Pix, pixels)
	return picture, d.err
}
