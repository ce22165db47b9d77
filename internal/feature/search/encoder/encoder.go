// Package encoder runs a BERT sentence encoder from a sentence-transformers folder.
package encoder

import (
	"fmt"
	"math"
	"os"
	"strings"
	"sync"

	"github.com/deckhand/deckhand/internal/feature/search/kernel"
	"github.com/deckhand/deckhand/internal/feature/search/tokenizer"
)

// An Encoder turns text into a vector. Each call uses one core, and several may run at once.
type Encoder struct {
	config
	tokenizer          *tokenizer.Tokenizer
	file               *os.File
	tensors            *tensors
	wordsAt            int64
	positionEmbeddings []float32
	embeddingNorm      norm
	layers             []layer
	scratches          sync.Pool
}

type layer struct {
	query, key, value, attentionOutput, intermediate, output linear
	attentionNorm, outputNorm                                norm
}

type linear struct {
	weights kernel.Packed
	bias    []float32
}

type norm struct{ gain, bias []float32 }

// A scratch has room for the longest text. Rows past a text's end hold what earlier texts left,
// which is harmless, since only attention mixes rows and it takes the text's own.
type scratch struct {
	state, query, key, value, context, update, inner, scores kernel.Matrix
	packed                                                   kernel.Packed
	mask, zeros                                              []float32
	bytes                                                    []byte
}

func (e *Encoder) scratch() *scratch {
	if s, is := e.scratches.Get().(*scratch); is {
		return s
	}
	rows, columns := kernel.RoundUp(e.Limit, kernel.TileRows), kernel.RoundUp(e.Limit, kernel.Lanes)
	matrix := func(width int) kernel.Matrix {
		// The padding keeps rows from lying a multiple of 2 KB apart, where they would share cache sets.
		return kernel.Matrix{Data: make([]float32, rows*(width+kernel.Lanes)), Stride: width + kernel.Lanes}
	}
	return &scratch{
		state: matrix(e.Width), query: matrix(e.Width), key: matrix(e.Width), value: matrix(e.Width),
		context: matrix(e.Width), update: matrix(e.Width), inner: matrix(e.Inner), scores: matrix(columns),
		mask: make([]float32, columns), zeros: make([]float32, e.Width), bytes: make([]byte, floatSize*e.Width),
	}
}

func row(m kernel.Matrix, i, width int) []float32 { return m.Data[i*m.Stride:][:width] }

// Close closes the weights file.
func (e *Encoder) Close() { _ = e.file.Close() } // it was only read

// Tokens are the ids of as much of a text as the model reads.
func (e *Encoder) Tokens(text string) []int32 {
	if e.Lowercase {
		text = strings.ToLower(text)
	}
	return e.tokenizer.Encode(text, e.Limit)
}

// Encode returns a text's vector, whose length is 1.
func (e *Encoder) Encode(text string) ([]float32, error) { return e.EncodeWithBreaks(text, func() {}) }

// EncodeWithBreaks is Encode, calling pause every few milliseconds.
func (e *Encoder) EncodeWithBreaks(text string, pause func()) ([]float32, error) {
	ids, s := e.Tokens(text), e.scratch()
	defer e.scratches.Put(s)
	for i, id := range ids {
		state := row(s.state, i, e.Width)
		if err := e.tensors.fill(state, e.wordsAt+int64(id)*int64(len(s.bytes)), s.bytes); err != nil {
			return nil, fmt.Errorf("%s: %w", WeightsFile, err)
		}
		kernel.AddAndNormalise(state, e.positionEmbeddings[i*e.Width:], e.embeddingNorm.gain, e.embeddingNorm.bias, e.Epsilon)
	}
	n := len(ids)
	for i := range e.layers {
		l := &e.layers[i]
		l.query.apply(s.query, s.state, n)
		l.key.apply(s.key, s.state, n)
		l.value.apply(s.value, s.state, n)
		e.attend(s, n)
		l.attentionOutput.apply(s.update, s.context, n)
		e.addUpdate(s, l.attentionNorm, n)
		pause()
		l.intermediate.apply(s.inner, s.state, n)
		kernel.GELU(s.inner.Data[:n*s.inner.Stride])
		l.output.apply(s.update, s.inner, n)
		e.addUpdate(s, l.outputNorm, n)
		pause()
	}
	return e.pool(s, n)
}

func (l *linear) apply(out, in kernel.Matrix, rows int) {
	kernel.Multiply(out, in, rows, &l.weights, l.bias)
}

func (e *Encoder) attend(s *scratch, n int) {
	size, columns := e.Width/e.Heads, kernel.RoundUp(n, kernel.Lanes)
	clear(s.mask)
	for i := n; i < columns; i++ {
		s.mask[i] = -1e30
	}
	for head := 0; head < e.Width; head += size {
		s.packed.PackTransposed(s.key.From(head), size, n)
		kernel.Multiply(s.scores, s.query.From(head), n, &s.packed, s.mask)
		for i := range n {
			kernel.Softmax(row(s.scores, i, columns))
		}
		s.packed.Pack(s.value.From(head), n, size)
		kernel.Multiply(s.context.From(head), s.scores, n, &s.packed, s.zeros)
	}
}

func (e *Encoder) addUpdate(s *scratch, then norm, n int) {
	for i := range n {
		kernel.AddAndNormalise(row(s.state, i, e.Width), row(s.update, i, e.Width), then.gain, then.bias, e.Epsilon)
	}
}

func (e *Encoder) pool(s *scratch, n int) ([]float32, error) {
	if e.poolsFirst {
		n = 1
	}
	vector := make([]float32, e.Width)
	for i := range n {
		for k, value := range row(s.state, i, e.Width) {
			vector[k] += value
		}
	}
	var square float64
	for _, value := range vector {
		square += float64(value) * float64(value)
	}
	if square == 0 || math.IsNaN(square) || math.IsInf(square, 0) {
		return nil, fmt.Errorf("%s: it is damaged, and gives no vector", WeightsFile)
	}
	for k := range vector {
		vector[k] /= float32(math.Sqrt(square))
	}
	return vector, nil
}
