package encoder

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/feature/search/kernel"
)

// The files of a sentence-transformers folder that are read.
const (
	ConfigFile    = "config.json"
	TokenizerFile = "tokenizer.json"
	WeightsFile   = "model.safetensors"
	LimitFile     = "sentence_bert_config.json"
	PoolingFile   = "1_Pooling/config.json"
	ModulesFile   = "modules.json"
	// TokenizerConfigFile is where newer versions of sentence-transformers save the limit.
	TokenizerConfigFile = "tokenizer_config.json"
)

// Files lists them with the smallest first.
func Files() []string {
	return []string{ConfigFile, LimitFile, PoolingFile, ModulesFile, TokenizerConfigFile, TokenizerFile, WeightsFile}
}

// IsOptional reports whether a model may lack a file.
func IsOptional(name string) bool {
	return name != ConfigFile && name != TokenizerFile && name != WeightsFile
}

const (
	maxJSONSize    = 64 << 20
	maxTokens      = 512
	maxVectorWidth = 2048
)

type config struct {
	Kind         string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	Positions    string  `json:"position_embedding_type"`
	Width        int     `json:"hidden_size"`
	Inner        int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	Layers       int     `json:"num_hidden_layers"`
	VocabSize    int     `json:"vocab_size"`
	MaxPositions int     `json:"max_position_embeddings"`
	Types        int     `json:"type_vocab_size"`
	Epsilon      float32 `json:"layer_norm_eps"`

	Limit     int  `json:"max_seq_length"`
	Lowercase bool `json:"do_lower_case"`

	poolsFirst bool
}

func readJSON(dir, name string, into any) error {
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); IsOptional(name) && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	text, err := textfile.Read(path, maxJSONSize)
	if err == nil {
		err = json.Unmarshal([]byte(text), into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Check says whether a model's small files describe one that can be run.
func Check(dir string) error {
	_, err := readConfig(dir)
	return err
}

func readConfig(dir string) (config, error) {
	c := config{Positions: "absolute", Types: 2, Epsilon: 1e-12}
	var tokenizer struct {
		Limit float64 `json:"model_max_length"` // 1e30 stands for none
	}
	var pooling map[string]any
	var modules []module
	for _, file := range []struct {
		name string
		into any
	}{{ConfigFile, &c}, {LimitFile, &c}, {TokenizerConfigFile, &tokenizer}, {PoolingFile, &pooling}, {ModulesFile, &modules}} {
		if err := readJSON(dir, file.name, file.into); err != nil {
			return c, err
		}
	}
	c.Limit = min(cmp.Or(c.Limit, int(min(tokenizer.Limit, maxTokens)), maxTokens), c.MaxPositions, maxTokens)
	mode := poolingMode(pooling)
	c.poolsFirst = mode == "cls"
	switch {
	case c.Kind != "bert" || c.Activation != "gelu" || c.Positions != "absolute":
		return c, fmt.Errorf("%s: only plain BERT models are supported, and this is %.30q with %.30q and %.30q positions",
			ConfigFile, c.Kind, c.Activation, c.Positions)
	case !c.hasSupportedSizes():
		return c, fmt.Errorf("%s: the sizes of heads and layers must be multiples of %d, and vectors at most %d wide",
			ConfigFile, kernel.Lanes, maxVectorWidth)
	case mode != "mean" && mode != "cls":
		return c, fmt.Errorf("%s: only pooling by the mean or by the first token is supported, and this is %.30q", PoolingFile, mode)
	}
	for _, m := range modules {
		if kind := m.Type[strings.LastIndex(m.Type, ".")+1:]; kind != "Transformer" && kind != "Pooling" && kind != "Normalize" {
			return c, fmt.Errorf("%s: a %.30q module is not supported", ModulesFile, kind)
		}
	}
	return c, nil
}

func (c config) hasSupportedSizes() bool {
	sizes := []int{c.Width, c.Inner, c.Heads, c.Layers, c.VocabSize, c.MaxPositions, c.Types, c.Limit - 1}
	if slices.Min(sizes) < 1 || slices.Max(sizes) > 1<<24 || c.Width > maxVectorWidth {
		return false
	}
	return c.Width%(c.Heads*kernel.Lanes) == 0 && c.Inner%kernel.Lanes == 0
}

type module struct{ Type string }

// poolingMode reads both forms of the file: the mode's name, or a switch for each mode.
func poolingMode(file map[string]any) string {
	if named, has := file["pooling_mode"]; has {
		return strings.Trim(fmt.Sprint(named), "[]")
	}
	var modes []string
	for key, value := range file {
		if mode, is := strings.CutPrefix(key, "pooling_mode_"); is && value == true {
			modes = append(modes, strings.TrimSuffix(strings.TrimSuffix(mode, "_tokens"), "_token"))
		}
	}
	slices.Sort(modes)
	return cmp.Or(strings.Join(modes, " "), "mean")
}
