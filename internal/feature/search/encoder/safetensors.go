package encoder

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	lengthSize    = 8
	maxHeaderSize = 16 << 20
	floatSize     = 4
)

// tensors is a safetensors file: the length of a JSON header, the header, and the numbers.
type tensors struct {
	file    io.ReaderAt
	start   int64
	entries map[string]tensor
}

type tensor struct {
	Dtype   string
	Shape   []int
	Offsets [2]int64 `json:"data_offsets"`
}

func parseTensors(file io.ReaderAt, size int64) (*tensors, error) {
	var prefix [lengthSize]byte
	if _, err := file.ReadAt(prefix[:], 0); err != nil {
		return nil, errors.New("it is cut off")
	}
	length := binary.LittleEndian.Uint64(prefix[:])
	if length > maxHeaderSize {
		return nil, errors.New("it is no safetensors file; one cloned without Git LFS is only a pointer")
	}
	t := &tensors{file: file, start: lengthSize + int64(length)}
	if t.start > size {
		return nil, errors.New("it is cut off")
	}
	if err := json.NewDecoder(io.NewSectionReader(file, lengthSize, int64(length))).Decode(&t.entries); err != nil {
		return nil, fmt.Errorf("its header is damaged: %w", err)
	}
	for _, entry := range t.entries {
		if entry.Offsets[0] < 0 || entry.Offsets[0] > entry.Offsets[1] || entry.Offsets[1] > size-t.start {
			return nil, errors.New("it is cut off")
		}
	}
	return t, nil
}

// find returns where a tensor of that shape starts.
func (t *tensors) find(name string, shape ...int) (int64, error) {
	entry, found := t.entries[name]
	if !found {
		entry, found = t.entries["bert."+name]
	}
	size := int64(floatSize)
	for _, length := range shape {
		size *= int64(length)
	}
	switch {
	case !found:
		return 0, fmt.Errorf("it lacks %s", name)
	case entry.Dtype != "F32":
		return 0, fmt.Errorf("it holds %.20q numbers, and only F32 is supported", entry.Dtype)
	case !slices.Equal(entry.Shape, shape) || entry.Offsets[1]-entry.Offsets[0] != size:
		return 0, fmt.Errorf("%s has not the shape %v that config.json gives it", name, shape)
	}
	return t.start + entry.Offsets[0], nil
}

func (t *tensors) read(name string, shape ...int) ([]float32, error) {
	at, err := t.find(name, shape...)
	if err != nil {
		return nil, err
	}
	count := 1
	for _, length := range shape {
		count *= length
	}
	values := make([]float32, count)
	return values, t.fill(values, at, make([]byte, min(floatSize*count, 1<<16)))
}

// fill reads numbers through a buffer, whose size must be a multiple of theirs.
func (t *tensors) fill(values []float32, at int64, buffer []byte) error {
	const exponent = 0xff << 23
	for part := range slices.Chunk(values, len(buffer)/floatSize) {
		if _, err := t.file.ReadAt(buffer[:floatSize*len(part)], at); err != nil {
			return errors.New("it is cut off, or cannot be read")
		}
		for i := range part {
			bits := binary.LittleEndian.Uint32(buffer[floatSize*i:])
			if bits&exponent == exponent {
				return errors.New("it is damaged: a weight is not a number")
			}
			part[i] = math.Float32frombits(bits)
		}
		at += int64(floatSize * len(part))
	}
	return nil
}
