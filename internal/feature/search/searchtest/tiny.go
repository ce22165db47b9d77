// Package searchtest makes a tiny model in the real formats, and a hub that serves it.
package searchtest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/store"
)

// The tiny model's sizes.
const (
	Width  = 96
	Inner  = 128
	Heads  = 3
	Layers = 2
	Limit  = 96
	// Epsilon is large so that LayerNorm does not scale up the near-zero vector of an unknown word.
	Epsilon = 1.0
)

// synonyms are all that the tiny model knows: the words of a line have the same vector.
const synonyms = `kettle boiler 壶
violin fiddle 琴
glacier ice 冰
bicycle bike 车
bread loaf 饼`

type object = map[string]any

// A Model is a BERT with seeded random weights.
type Model struct {
	Tensors    map[string][]float32
	shapes     map[string][]int
	vocabulary map[string]int
}

// NewModel makes one whose other weights are about noise in size. With little noise, texts that share a meaning are close.
func NewModel(noise float64) *Model {
	m := &Model{map[string][]float32{}, map[string][]int{}, map[string]int{"[UNK]": 0, "[CLS]": 1, "[SEP]": 2}}
	random := rand.New(rand.NewPCG(1, 2))
	numbers := func(count int, mean, spread float64) []float32 {
		values := make([]float32, count)
		for i := range values {
			values[i] = float32(mean + spread*random.NormFloat64())
		}
		return values
	}
	add := func(name string, values []float32, shape ...int) { m.Tensors[name], m.shapes[name] = values, shape }
	linear := func(name string, in, out int) {
		add(name+".weight", numbers(in*out, 0, noise), out, in)
		add(name+".bias", numbers(out, 0, noise), out)
	}
	norm := func(name string) {
		add(name+".LayerNorm.weight", numbers(Width, 1, noise), Width)
		add(name+".LayerNorm.bias", numbers(Width, 0, noise), Width)
	}
	words := numbers(len(m.vocabulary)*Width, 0, noise)
	for line := range strings.Lines(synonyms) {
		meaning := numbers(Width, 0, 1)
		for word := range strings.FieldsSeq(line) {
			m.vocabulary[word], words = len(m.vocabulary), append(words, meaning...)
		}
	}
	add("embeddings.word_embeddings.weight", words, len(m.vocabulary), Width)
	add("embeddings.position_embeddings.weight", numbers(Limit*Width, 0, noise), Limit, Width)
	add("embeddings.token_type_embeddings.weight", numbers(2*Width, 0, noise), 2, Width)
	norm("embeddings")
	for i := range Layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			linear(layer+"attention."+name, Width, Width)
		}
		linear(layer+"intermediate.dense", Width, Inner)
		linear(layer+"output.dense", Inner, Width)
		norm(layer + "attention.output")
		norm(layer + "output")
	}
	return m
}

// Tiny is the model that knows a few synonyms, in English and Chinese.
func Tiny() *Model { return NewModel(1e-5) }

func marshal(value any) []byte {
	data, _ := json.Marshal(value) // only maps, lists, strings and numbers
	return data
}

// Files are those of the model's folder, by name.
func (m *Model) Files() map[string][]byte {
	header, data := object{"__metadata__": object{"format": "pt"}}, []byte{}
	for _, name := range slices.Sorted(maps.Keys(m.Tensors)) {
		start := len(data)
		for _, value := range m.Tensors[name] {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
		}
		header[name] = object{"dtype": "F32", "shape": m.shapes[name], "data_offsets": []int{start, len(data)}}
	}
	special := func(name string) object { return object{"SpecialToken": object{"id": name}} }
	return map[string][]byte{
		"model.safetensors": slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(marshal(header)))), marshal(header), data),
		"config.json": marshal(object{
			"model_type": "bert", "hidden_act": "gelu", "hidden_size": Width, "intermediate_size": Inner, "num_attention_heads": Heads,
			"num_hidden_layers": Layers, "vocab_size": len(m.vocabulary), "max_position_embeddings": Limit, "layer_norm_eps": Epsilon,
		}),
		"tokenizer.json": marshal(object{
			"normalizer":    object{"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true},
			"pre_tokenizer": object{"type": "BertPreTokenizer"},
			"post_processor": object{
				"single":         []object{special("[CLS]"), {"Sequence": object{"id": "A"}}, special("[SEP]")},
				"special_tokens": object{"[CLS]": object{"ids": []int{1}}, "[SEP]": object{"ids": []int{2}}},
			},
			"model": object{
				"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
				"max_input_chars_per_word": 100, "vocab": m.vocabulary,
			},
		}),
	}
}

// Folder writes files to a folder that lasts as long as the test.
func Folder(t testing.TB, files map[string][]byte) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "tiny")
	for name, data := range files {
		if err := store.WriteFile(filepath.Join(dir, name), data); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
