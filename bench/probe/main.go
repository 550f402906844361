// Command probe lets bench/language.py at the parts that the command line does not show.
// It reads a JSON list of texts, and writes JSON.
//
//	probe pieces|states[-floats]|encode[-floats] ENCODER
//	probe word2vec|fasttext
//	probe keywords
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/bert"
	"github.com/firsthop/firsthop/internal/learn/text"
	"github.com/firsthop/firsthop/internal/learn/vectors"
	"github.com/firsthop/firsthop/internal/parallel"
)

func main() {
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		log.Fatal(err)
	}
	result, err := run(context.Background(), os.Args[1:], texts)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(result)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, arguments, texts []string) (any, error) {
	switch {
	case len(arguments) == 2:
		return runBERT(ctx, arguments[0], arguments[1], texts)
	case len(arguments) != 1:
		return nil, errors.New("name what to probe")
	case arguments[0] == "keywords":
		return each(texts, func(s string) []string { return append([]string{}, text.Keywords(text.Clean(s))...) }), nil
	}
	return timeVectors(ctx, arguments[0], texts)
}

func runBERT(ctx context.Context, what, name string, texts []string) (any, error) {
	encoder, err := bert.Open(ctx, name, nil)
	if err != nil {
		return nil, err
	}
	what, floats := strings.CutSuffix(what, "-floats")
	if floats {
		encoder.UseFloats()
	}
	switch what {
	case "pieces":
		return each(texts, encoder.IDs), nil
	case "states":
		return each(texts, func(s string) []float32 { return encoder.Encode(s).States.Data }), nil
	}
	began := time.Now()
	each(texts, func(s string) []float32 { return encoder.Encode(s).Sentence() })
	return map[string]any{"seconds": time.Since(began).Seconds()}, nil
}

// timeVectors takes texts of words with spaces between them, and counts the building of the vocabulary in.
func timeVectors(ctx context.Context, name string, texts []string) (any, error) {
	const d = 64
	began, ids := time.Now(), map[string]int32{}
	var corpus vectors.Corpus
	for _, s := range texts {
		var document vectors.Document
		for word := range strings.FieldsSeq(s) {
			id, known := ids[word]
			if !known {
				id = int32(len(ids))
				ids[word], corpus.Vocabulary = id, append(corpus.Vocabulary, word)
			}
			document.IDs = append(document.IDs, id)
		}
		corpus.Documents = append(corpus.Documents, document)
	}
	var epochs int
	count := func(_ string, _, total int) { epochs = total / len(texts) }
	table, _, err := vectors.Train(ctx, corpus, d, learn.Options{Vectors: name, Progress: count})
	return map[string]any{"seconds": time.Since(began).Seconds(), "epochs": epochs, "words": corpus.Vocabulary, "table": table}, err
}

func each[T any](texts []string, job func(string) T) []T {
	results := make([]T, len(texts))
	parallel.For(len(texts), func(i int) { results[i] = job(texts[i]) })
	return results
}
