package vectors

import (
	"context"

	"github.com/firsthop/firsthop/internal/learn"
)

func trainWord2vec(ctx context.Context, corpus Corpus, d int, options learn.Options) ([]float32, parts, error) {
	model := newSkipGram(corpus, d, options.Seed)
	if err := model.extend(ctx, corpus.Vocabulary, options); err != nil {
		return nil, parts{}, err
	}
	if err := model.train(ctx, options.Progress, model.learn); err != nil {
		return nil, parts{}, err
	}
	model.input.standardise(model.counts, model.random)
	return model.input.values, parts{}, nil
}
