// Package model finds, downloads and checks the files of sentence encoders.
package model

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/store"
	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/feature/search/encoder"
)

const (
	// The manifest is written last, so a folder without one is a download that has not finished.
	manifestFile    = "manifest.json"
	manifestVersion = 1
)

type manifest struct {
	Version  int    `json:"version"`
	Revision string `json:"revision"`
	Files    []file `json:"files"`
}

type file struct {
	Name string `json:"name"`
	// Checksum is a SHA-256, or the id of a Git blob.
	Checksum string `json:"checksum"`
}

// A Model is a repository on the hub with its place in the home, or a folder of the user's.
type Model struct {
	Name, Dir string
	// Short is what the user may call one of the tested models.
	Short string
	// pinned is the tested revision, which no hub or mirror can swap for another.
	pinned  manifest
	isLocal bool
}

// tested lists the models that have a short name, the default first.
func tested() []Model {
	pooling := file{encoder.PoolingFile, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"}
	return []Model{
		{
			Short: "multilingual", Name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
			pinned: manifest{manifestVersion, "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", []file{
				{encoder.ConfigFile, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"},
				{encoder.LimitFile, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"},
				pooling,
				{encoder.TokenizerFile, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
				{encoder.WeightsFile, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
			}},
		},
		{
			Short: "small", Name: "sentence-transformers/all-MiniLM-L6-v2",
			pinned: manifest{manifestVersion, "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", []file{
				{encoder.ConfigFile, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
				{encoder.LimitFile, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"},
				pooling,
				{encoder.TokenizerFile, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"},
				{encoder.WeightsFile, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
			}},
		},
	}
}

// Default is the short name of the model that is pulled when none is named.
const Default = "multilingual"

// Named resolves a short name, a repository or an absolute path. With no name it is the first
// tested model that has been pulled, or else the default.
func Named(home store.Home, name string) (Model, error) {
	if filepath.IsAbs(name) {
		return Model{Name: filepath.Base(name), Dir: name, isLocal: true}, nil
	}
	dirOf := func(name string) string { return home.Path("models", strings.Replace(name, "/", "--", 1)) }
	for _, m := range tested() {
		matches := func(known string) bool { return strings.EqualFold(name, known) }
		isNamed := slices.ContainsFunc([]string{m.Short, m.Name, filepath.Base(m.Name)}, matches)
		m.Dir = dirOf(m.Name)
		if isNamed || name == "" && m.Stamp() != "" {
			return m, nil
		}
	}
	if name == "" {
		return Named(home, Default)
	}
	if !regexp.MustCompile(`^\w[\w.-]{0,95}/\w[\w.-]{0,95}$`).MatchString(name) {
		return Model{}, errcode.Invalid("%.100q is no model; name multilingual, small or a Hugging Face OWNER/NAME, "+
			"or set search_model to a folder such as ./model", name)
	}
	return Model{Name: name, Dir: dirOf(name)}, nil
}

// Stamp changes whenever the model's files do, and is "" while it has not been pulled.
func (m Model) Stamp() string {
	if _, err := os.Stat(filepath.Join(m.Dir, manifestFile)); err != nil && !m.isLocal {
		return ""
	}
	stamp := "files"
	for _, name := range append(encoder.Files(), manifestFile) {
		if info, err := os.Stat(filepath.Join(m.Dir, name)); err == nil {
			stamp += fmt.Sprint(" ", name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// PullCommand is what a person types to get the model.
func (m Model) PullCommand() string {
	name := m.Name
	if m.Short != "" {
		name = m.Short
	}
	return "`deckhand model pull " + name + "`"
}

// Load checks the files and reads them. The id tells this model's vectors from any other's.
func (m Model) Load() (e *encoder.Encoder, id string, err error) {
	id, err = m.verify()
	if err == nil {
		e, err = encoder.Load(m.Dir)
	}
	switch {
	case err == nil:
		return e, id[:16], nil
	case m.isLocal:
		return nil, "", fmt.Errorf("%w; copy the model into its folder again, or change search_model", err)
	default:
		return nil, "", fmt.Errorf("%w; %s fetches it again", err, m.PullCommand())
	}
}

// verify returns the checksum of the weights.
func (m Model) verify() (weights string, err error) {
	if m.isLocal {
		weights, err = checksum(filepath.Join(m.Dir, encoder.WeightsFile), false)
		if err != nil {
			return "", fmt.Errorf("%s: %w", encoder.WeightsFile, textfile.Cause(err))
		}
		return weights, nil
	}
	var pulled manifest
	if _, err := store.ReadJSON(filepath.Join(m.Dir, manifestFile), manifestVersion, &pulled); err != nil {
		return "", err
	}
	for _, f := range pulled.Files {
		if !f.isAt(filepath.Join(m.Dir, f.Name)) {
			return "", fmt.Errorf("%s is missing, cut off or corrupt", f.Name)
		}
		if f.Name == encoder.WeightsFile {
			weights = f.Checksum
		}
	}
	if weights == "" {
		return "", fmt.Errorf("%s is damaged", manifestFile)
	}
	return weights, nil
}

func (f file) isAt(path string) bool {
	sum, err := checksum(path, len(f.Checksum) == 2*sha1.Size)
	return err == nil && sum == f.Checksum
}

func checksum(path string, asGitBlob bool) (string, error) {
	source, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer source.Close()
	hash := sha256.New()
	if asGitBlob {
		info, err := source.Stat()
		if err != nil {
			return "", err
		}
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", info.Size())
	}
	_, err = io.Copy(hash, source)
	return hex.EncodeToString(hash.Sum(nil)), err
}
