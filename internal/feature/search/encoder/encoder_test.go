package encoder

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/deckhand/deckhand/internal/feature/search/searchtest"
)

// textbook is BERT as the paper states it, in float64.
type textbook struct{ weights map[string][]float32 }

func (b textbook) linear(name string, in []float64) (out []float64) {
	weights := b.weights[name+".weight"]
	for i, bias := range b.weights[name+".bias"] {
		sum := float64(bias)
		for k, x := range in {
			sum += x * float64(weights[i*len(in)+k])
		}
		out = append(out, sum)
	}
	return out
}

func (b textbook) norm(name string, x, residual []float64) (out []float64) {
	var mean, square float64
	for i := range x {
		sum := x[i] + residual[i]
		out, mean, square = append(out, sum), mean+sum/searchtest.Width, square+sum*sum/searchtest.Width
	}
	gain, bias := b.weights[name+".LayerNorm.weight"], b.weights[name+".LayerNorm.bias"]
	for i := range out {
		out[i] = (out[i]-mean)/math.Sqrt(square-mean*mean+searchtest.Epsilon)*float64(gain[i]) + float64(bias[i])
	}
	return out
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func (b textbook) layer(name string, states [][]float64) (next [][]float64) {
	const size = searchtest.Width / searchtest.Heads
	var keys, values [][]float64
	for _, state := range states {
		keys = append(keys, b.linear(name+"attention.self.key", state))
		values = append(values, b.linear(name+"attention.self.value", state))
	}
	for _, state := range states {
		query, context := b.linear(name+"attention.self.query", state), make([]float64, searchtest.Width)
		for head := 0; head < searchtest.Width; head += size {
			var weights []float64
			var sum float64
			for j, key := range keys {
				weights = append(weights, math.Exp(dot(query[head:head+size], key[head:])/math.Sqrt(size)))
				sum += weights[j]
			}
			for j, value := range values {
				for k := head; k < head+size; k++ {
					context[k] += weights[j] / sum * value[k]
				}
			}
		}
		state = b.norm(name+"attention.output", b.linear(name+"attention.output.dense", context), state)
		inner := b.linear(name+"intermediate.dense", state)
		for i, x := range inner {
			inner[i] = x * (1 + math.Erf(x/math.Sqrt2)) / 2
		}
		next = append(next, b.norm(name+"output", b.linear(name+"output.dense", inner), state))
	}
	return next
}

func (b textbook) states(ids []int32) (states [][]float64) {
	for i, id := range ids {
		sum := make([]float64, searchtest.Width)
		for table, row := range map[string]int{"word": int(id), "position": i, "token_type": 0} {
			for k := range sum {
				sum[k] += float64(b.weights["embeddings."+table+"_embeddings.weight"][row*searchtest.Width+k])
			}
		}
		states = append(states, b.norm("embeddings", sum, make([]float64, searchtest.Width)))
	}
	for i := range searchtest.Layers {
		states = b.layer(fmt.Sprintf("encoder.layer.%d.", i), states)
	}
	return states
}

func TestEncodeEqualsTheTextbook(t *testing.T) {
	const limit = searchtest.Limit - 10
	model := searchtest.NewModel(0.15)
	for pooling, pooled := range map[string]int{
		`{}`: limit, `{"pooling_mode": "cls"}`: 1, "\ufeff" + `{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`: 1,
	} {
		files := model.Files()
		files[PoolingFile], files[TokenizerConfigFile] = []byte(pooling), fmt.Appendf(nil, `{"model_max_length": %d}`, limit)
		e, err := Load(searchtest.Folder(t, files))
		if err != nil {
			t.Fatal(err)
		}
		defer e.Close()
		check := func(words int) {
			text := strings.Join(slices.Repeat([]string{"kettle", "冰", "loaf", "what", "Violin"}, 40)[:words], " ")
			got, err := e.Encode(text)
			if err != nil || len(e.Tokens(text)) != min(words+2, limit) {
				t.Errorf("%d words: %d tokens, %v", words, len(e.Tokens(text)), err)
				return
			}
			states, want := textbook{model.Tensors}.states(e.Tokens(text)), make([]float64, searchtest.Width)
			for _, state := range states[:min(pooled, len(states))] {
				for k := range want {
					want[k] += state[k]
				}
			}
			for k := range want {
				if !(math.Abs(float64(got[k])-want[k]/math.Sqrt(dot(want, want))) < 1e-5) {
					t.Errorf("%d words: number %d is %v, want %v", words, k, got[k], want[k]/math.Sqrt(dot(want, want)))
					return
				}
			}
		}
		check(200) // which leaves its numbers in the scratch of a later text
		var all sync.WaitGroup
		for _, words := range []int{0, 4, 5, 14, 15, 31} {
			all.Go(func() { check(words) })
		}
		all.Wait()
	}
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	good := searchtest.Tiny().Files()
	weights := good[WeightsFile]
	replaced := func(name, old, replacement string) []byte {
		return bytes.Replace(good[name], []byte(old), []byte(replacement), 1)
	}
	for _, c := range []struct {
		file string
		data []byte
		want string
	}{
		{WeightsFile, nil, "cut off"},
		{WeightsFile, weights[:100], "cut off"},
		{WeightsFile, weights[:len(weights)-1], "cut off"},
		{WeightsFile, []byte("version https://git-lfs.github.com/spec/v1\n"), "without Git LFS"},
		{WeightsFile, append(slices.Clone(weights[:len(weights)-4]), 0xff, 0xff, 0xff, 0xff), "not a number"},
		{WeightsFile, replaced(WeightsFile, "F32", "F16"), "only F32"},
		{ConfigFile, replaced(ConfigFile, `"bert"`, `"mpnet"`), `only plain BERT models are supported, and this is "mpnet"`},
		{ConfigFile, replaced(ConfigFile, `heads":3`, `heads":0`), "multiples of 16"},
		{ConfigFile, replaced(ConfigFile, `layers":2`, `layers":3`), "lacks encoder.layer.2"},
		{ConfigFile, replaced(ConfigFile, `size":128`, `size":256`), "has not the shape"},
		{PoolingFile, []byte(`{"pooling_mode": "max"}`), `and this is "max"`},
		{PoolingFile, []byte(`{"pooling_mode_mean_tokens": true, "pooling_mode_max_tokens": true}`), `and this is "max mean"`},
		{ModulesFile, []byte(`[{"type": "models.Transformer"}, {"type": "models.Dense"}]`), `a "Dense" module is not supported`},
		{TokenizerFile, good[TokenizerFile][:50], "tokenizer.json: unexpected end"},
		{TokenizerFile, replaced(TokenizerFile, `"kettle":3`, `"kettle":300`), "more tokens than the model"},
	} {
		files := maps.Clone(good)
		files[c.file] = c.data
		if _, err := Load(searchtest.Folder(t, files)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzTensors(f *testing.F) {
	header := `{"w":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]}}`
	f.Add([]byte(string(rune(len(header))) + "\x00\x00\x00\x00\x00\x00\x00" + header + "12345678"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := parseTensors(bytes.NewReader(data), int64(len(data))); err == nil {
			if values, err := file.read("w", 2, 1); err == nil && (len(values) != 2 || math.IsNaN(float64(values[0]))) {
				t.Errorf("read %v", values)
			}
		}
	})
}
