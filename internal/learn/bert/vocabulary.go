package bert

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// preparation has the names of tokenizer.json and of tokenizer_config.json.
type preparation struct {
	Lowercase    *bool `json:"lowercase"`
	DoLowerCase  *bool `json:"do_lower_case"`
	StripAccents *bool `json:"strip_accents"`
	HandleHan    *bool `json:"handle_chinese_chars"`
	TokenizeHan  *bool `json:"tokenize_chinese_chars"`
}

func (p preparation) of(pieces []string) Vocabulary {
	on := func(setting *bool) bool { return setting == nil || *setting }
	v := Vocabulary{Pieces: pieces, Lowercase: on(p.Lowercase) && on(p.DoLowerCase), SplitHan: on(p.HandleHan) && on(p.TokenizeHan)}
	v.StripAccents = on(p.StripAccents) && (v.Lowercase || p.StripAccents != nil)
	return v
}

// readVocabulary reads tokenizer.json or, as older models have it, vocab.txt.
func readVocabulary(files finder) (Vocabulary, error) {
	path, err := files("tokenizer.json", "vocab.txt")
	if err != nil {
		return Vocabulary{}, err
	}
	if strings.HasSuffix(path, ".json") {
		return readTokenizerJSON(files)
	}
	var p preparation
	if err := readJSON(files, "tokenizer_config.json", &p); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Vocabulary{}, err
	}
	data, err := os.ReadFile(path)
	var pieces []string
	for line := range strings.Lines(string(data)) {
		pieces = append(pieces, strings.TrimRight(line, "\r\n"))
	}
	return p.of(pieces), err
}

func readTokenizerJSON(files finder) (Vocabulary, error) {
	var file struct {
		Normalizer preparation `json:"normalizer"`
		Model      struct {
			Prefix string          `json:"continuing_subword_prefix"`
			Vocab  json.RawMessage `json:"vocab"`
		} `json:"model"`
	}
	if err := readJSON(files, "tokenizer.json", &file); err != nil {
		return Vocabulary{}, err
	}
	var ids map[string]uint
	if file.Model.Prefix != "##" || json.Unmarshal(file.Model.Vocab, &ids) != nil {
		return Vocabulary{}, fmt.Errorf("%w: its tokenizer is not WordPiece", ErrUnsupported)
	}
	const spareIDs = 1000 // a vocabulary made from a list with repeats has gaps
	pieces, size := make([]string, len(ids)+spareIDs), uint(0)
	for piece, id := range ids {
		if id >= uint(len(pieces)) {
			return Vocabulary{}, fmt.Errorf("%w: its %d pieces have ids up to %d", ErrUnsupported, len(ids), id)
		}
		pieces[id], size = piece, max(size, id+1)
	}
	return file.Normalizer.of(pieces[:size]), nil
}
