// Package rankers lists every ranker, in one table.
package rankers

import (
	"context"
	"fmt"
	"strings"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/blend"
	"github.com/firsthop/firsthop/internal/learn/busiest"
	"github.com/firsthop/firsthop/internal/learn/cnn"
	"github.com/firsthop/firsthop/internal/learn/deep"
	"github.com/firsthop/firsthop/internal/learn/linear"
	"github.com/firsthop/firsthop/ticket"
)

// Kind is one way to rank.
type Kind struct {
	Name    string
	Summary string
	// UsesVectors says whether [learn.Options.Vectors] applies.
	UsesVectors bool
	// Train takes a history in filing order, with at least one resolved ticket.
	Train func(ctx context.Context, history []ticket.Ticket, options learn.Options) (learn.Ranker, error)
	// Load reads what the ranker's MarshalBinary wrote.
	Load func(data []byte) (learn.Ranker, error)
}

// All holds the rankers. The first is the default.
var All = []Kind{
	{Name: "blend", Summary: "text, similar tickets and who works on what now; learns live", Train: blend.Train, Load: blend.Load},
	{Name: "deep", Summary: "the blend, with the paper's network as a further signal", UsesVectors: true, Train: deep.Train, Load: deep.Load},
	{Name: "busiest", Summary: "reads nothing: whoever resolved most lately", Train: busiest.Train, Load: busiest.Load},
	{Name: "cnn-att", Summary: "the paper's convolutional network with attention", UsesVectors: true, Train: cnn.Attention.Train, Load: cnn.Load},
	{Name: "cnn", Summary: "the same network without attention", UsesVectors: true, Train: cnn.Plain.Train, Load: cnn.Load},
	{Name: "abcnn", Summary: "attention, average pooling and a cosine head", UsesVectors: true, Train: cnn.ABCNN.Train, Load: cnn.Load},
	{Name: "star", Summary: "matches a ticket to past resolutions", UsesVectors: true, Train: cnn.STAR.Train, Load: cnn.Load},
	{Name: "svm", Summary: "a linear support vector machine on TF-IDF", Train: linear.TrainSVM, Load: linear.LoadSVM},
	{Name: "lr", Summary: "logistic regression on TF-IDF", Train: linear.TrainLR, Load: linear.LoadLR},
}

// Find returns the named ranker, or the default for an empty name.
func Find(name string) (Kind, error) {
	names := make([]string, len(All))
	for i, kind := range All {
		if kind.Name == name || name == "" {
			return kind, nil
		}
		names[i] = kind.Name
	}
	return Kind{}, fmt.Errorf("%w: there is no ranker %q; choose from %s", learn.ErrOption, name, strings.Join(names, ", "))
}
