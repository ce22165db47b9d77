package encoder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/deckhand/deckhand/internal/search/kernel"
	"github.com/deckhand/deckhand/internal/search/tokenizer"
	"github.com/deckhand/deckhand/internal/textfile"
)

// The files of a sentence-transformers folder that are read. The last two may be missing.
const (
	ConfigFile    = "config.json"
	TokenizerFile = "tokenizer.json"
	WeightsFile   = "model.safetensors"
	LimitFile     = "sentence_bert_config.json"
	PoolingFile   = "1_Pooling/config.json"
)

const (
	largestJSON  = 64 << 20
	mostTokens   = 512
	widestVector = 2048
)

type config struct {
	Kind       string  `json:"model_type"`
	Activation string  `json:"hidden_act"`
	Positions  string  `json:"position_embedding_type"`
	Width      int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	Layers     int     `json:"num_hidden_layers"`
	Words      int     `json:"vocab_size"`
	Places     int     `json:"max_position_embeddings"`
	Types      int     `json:"type_vocab_size"`
	Epsilon    float32 `json:"layer_norm_eps"`

	Limit     int  `json:"max_seq_length"`
	Lowercase bool `json:"do_lower_case"`

	PoolsMean  bool `json:"pooling_mode_mean_tokens"`
	PoolsFirst bool `json:"pooling_mode_cls_token"`
}

func readConfig(dir string) (config, error) {
	c := config{Positions: "absolute", Types: 2, Epsilon: 1e-12, PoolsMean: true}
	for _, name := range []string{ConfigFile, LimitFile, PoolingFile} {
		if _, err := os.Stat(filepath.Join(dir, name)); name != ConfigFile && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		text, err := textfile.Read(filepath.Join(dir, name), largestJSON)
		if err == nil {
			err = json.Unmarshal([]byte(text), &c)
		}
		if err != nil {
			return c, fmt.Errorf("%s: %w", name, err)
		}
	}
	c.Limit = min(cmp.Or(c.Limit, mostTokens), c.Places, mostTokens)
	sizes := []int{c.Width, c.Inner, c.Heads, c.Layers, c.Words, c.Places, c.Types, c.Limit - 1}
	switch {
	case c.Kind != "bert" || c.Activation != "gelu" || c.Positions != "absolute":
		return c, fmt.Errorf("%s: only plain BERT models are supported, and this is %.30q with %.30q and %.30q positions", ConfigFile, c.Kind, c.Activation, c.Positions)
	case slices.Min(sizes) < 1 || slices.Max(sizes) > 1<<24 || c.Width > widestVector || c.Width%(c.Heads*kernel.Lanes) != 0 || c.Inner%kernel.Lanes != 0:
		return c, fmt.Errorf("%s: the sizes of heads and layers must be multiples of %d, and vectors at most %d wide", ConfigFile, kernel.Lanes, widestVector)
	case c.PoolsMean == c.PoolsFirst:
		return c, fmt.Errorf("%s: only pooling by the mean or by the first token is supported", PoolingFile)
	}
	return c, nil
}

// Load reads a model's folder. The table of words, which is most of a model, stays on the disk.
func Load(dir string) (*Encoder, error) {
	c, err := readConfig(dir)
	if err != nil {
		return nil, err
	}
	e := &Encoder{config: c}
	text, err := textfile.Read(filepath.Join(dir, TokenizerFile), largestJSON)
	if err == nil {
		e.tokenizer, err = tokenizer.Parse([]byte(text))
	}
	if err == nil && e.tokenizer.Highest() >= c.Words {
		err = errors.New("it has more tokens than the model")
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", TokenizerFile, err)
	}
	if e.file, err = os.Open(filepath.Join(dir, WeightsFile)); err != nil {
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
	if e.tensors, err = parseTensors(e.file, info.Size()); err != nil {
		return err
	}
	r := &weightReader{tensors: e.tensors}
	e.wordsAt, r.err = r.find("embeddings.word_embeddings.weight", e.Words, e.Width)
	e.places = r.take("embeddings.position_embeddings.weight", e.Places, e.Width)
	firstType := r.take("embeddings.token_type_embeddings.weight", e.Types, e.Width)
	if e.entry = r.norm("embeddings.LayerNorm", e.Width); r.err != nil {
		return r.err
	}
	for i := range e.places {
		e.places[i] += firstType[i%e.Width]
	}
	// Attention divides every score by this; dividing the weights does it once.
	queryScale := float32(1 / math.Sqrt(float64(e.Width/e.Heads)))
	for i := 0; i < e.Layers && r.err == nil; i++ {
		name := fmt.Sprintf("encoder.layer.%d.", i)
		e.layers = append(e.layers, layer{
			query:    r.linear(name+"attention.self.query", e.Width, e.Width, queryScale),
			key:      r.linear(name+"attention.self.key", e.Width, e.Width, 1),
			value:    r.linear(name+"attention.self.value", e.Width, e.Width, 1),
			mix:      r.linear(name+"attention.output.dense", e.Width, e.Width, 1),
			attended: r.norm(name+"attention.output.LayerNorm", e.Width),
			widen:    r.linear(name+"intermediate.dense", e.Width, e.Inner, 1),
			narrow:   r.linear(name+"output.dense", e.Inner, e.Width, 1),
			exit:     r.norm(name+"output.LayerNorm", e.Width),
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
	if l.bias = r.take(name+".bias", out); r.err != nil {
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
