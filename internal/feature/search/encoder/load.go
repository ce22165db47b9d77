package encoder

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/feature/search/kernel"
	"github.com/deckhand/deckhand/internal/feature/search/tokenizer"
)

// Load reads a model's folder. The table of words, which is most of a model, stays on the disk.
func Load(dir string) (*Encoder, error) {
	c, err := readConfig(dir)
	if err != nil {
		return nil, err
	}
	e := &Encoder{config: c}
	text, err := textfile.Read(filepath.Join(dir, TokenizerFile), maxJSONSize)
	if err == nil {
		e.tokenizer, err = tokenizer.Parse([]byte(text))
	}
	if err == nil && e.tokenizer.Highest() >= c.VocabSize {
		err = errors.New("it has more tokens than the model")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", TokenizerFile, err)
	}
	e.file, err = os.Open(filepath.Join(dir, WeightsFile))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", WeightsFile, textfile.Cause(err))
	}
	if err := e.readWeights(); err != nil {
		e.Close()
		return nil, fmt.Errorf("%s: %w", WeightsFile, err)
	}
	return e, nil
}

func (e *Encoder) readWeights() error {
	info, err := e.file.Stat()
	if err != nil {
		return textfile.Cause(err)
	}
	e.tensors, err = parseTensors(e.file, info.Size())
	if err != nil {
		return err
	}
	r := &weightReader{tensors: e.tensors}
	e.wordsAt, r.err = r.find("embeddings.word_embeddings.weight", e.VocabSize, e.Width)
	e.positionEmbeddings = r.take("embeddings.position_embeddings.weight", e.MaxPositions, e.Width)
	firstType := r.take("embeddings.token_type_embeddings.weight", e.Types, e.Width)
	e.embeddingNorm = r.norm("embeddings.LayerNorm", e.Width)
	if r.err != nil {
		return r.err
	}
	for i := range e.positionEmbeddings {
		e.positionEmbeddings[i] += firstType[i%e.Width]
	}
	// Attention divides every score by this; dividing the weights does it once.
	queryScale := float32(1 / math.Sqrt(float64(e.Width/e.Heads)))
	for i := 0; i < e.Layers && r.err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		e.layers = append(e.layers, layer{
			query:           r.linear(name+"attention.self.query", e.Width, e.Width, queryScale),
			key:             r.linear(name+"attention.self.key", e.Width, e.Width, 1),
			value:           r.linear(name+"attention.self.value", e.Width, e.Width, 1),
			attentionOutput: r.linear(name+"attention.output.dense", e.Width, e.Width, 1),
			attentionNorm:   r.norm(name+"attention.output.LayerNorm", e.Width),
			intermediate:    r.linear(name+"intermediate.dense", e.Width, e.Inner, 1),
			output:          r.linear(name+"output.dense", e.Inner, e.Width, 1),
			outputNorm:      r.norm(name+"output.LayerNorm", e.Width),
		})
	}
	return r.err
}

// A weightReader reads nothing more after its first error.
type weightReader struct {
	*tensors
	err error
}

func (r *weightReader) take(name string, shape ...int) (values []float32) {
	if r.err == nil {
		values, r.err = r.read(name, shape...)
	}
	return values
}

func (r *weightReader) norm(name string, width int) norm {
	return norm{r.take(name+".weight", width), r.take(name+".bias", width)}
}

func (r *weightReader) linear(name string, in, out int, scale float32) (l linear) {
	weights := r.take(name+".weight", out, in)
	l.bias = r.take(name+".bias", out)
	if r.err != nil {
		return l
	}
	for _, values := range [][]float32{weights, l.bias} {
		for i := range values {
			values[i] *= scale
		}
	}
	l.weights.PackTransposed(kernel.Matrix{Data: weights, Stride: in}, in, out)
	return l
}
