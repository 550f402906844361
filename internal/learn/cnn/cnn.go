// Package cnn holds the rankers that are a network alone: the paper's CNN-ATT, and its three
// convolutional rivals. It turns tickets into sentences; the arithmetic is in network.
package cnn

import (
	"context"
	"fmt"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/cnn/network"
	"github.com/firsthop/firsthop/internal/learn/vectors"
	"github.com/firsthop/firsthop/ticket"
)

// Variant is one of the networks.
type Variant int

// The networks.
const (
	// Attention is the paper's CNN-ATT.
	Attention Variant = iota
	// Plain is CNN-ATT without attention.
	Plain
	// ABCNN has the same attention, with filters over all rows, average pooling and a cosine head.
	ABCNN
	// STAR is Plain, matching a ticket to past resolutions instead of to profiles.
	STAR
)

// settings are what a user can change with parameters.
type settings struct {
	network.Shape
	variant   Variant
	epochs    int // 0: passes under the budget, with early stopping
	negatives int
	pairs     int // the budget; 0: by the size of the history
	rate      float64
	l2        float64
	dropout   float64
}

func (v Variant) settings(options learn.Options) (settings, error) {
	s := settings{Shape: network.Reference(), variant: v, negatives: 15, rate: 2e-3, l2: 0.01, dropout: 0.25}
	s.Attention, s.Averaging = v == Attention || v == ABCNN, v == ABCNN
	params := map[string]learn.Param{
		"n":         {Int: &s.N, Min: 1, Max: network.MaxWords},
		"m":         {Int: &s.M, Min: 1, Max: network.MaxWords},
		"d":         {Int: &s.D, Min: 2, Max: network.MaxD},
		"filters":   {Int: &s.Filters, Min: 1, Max: network.MaxFilters},
		"width":     {Int: &s.Width, Min: 1, Max: network.MaxWidth},
		"k":         {Int: &s.K, Min: 1, Max: network.MaxK},
		"hidden":    {Int: &s.Hidden, Min: 1, Max: network.MaxHidden},
		"epochs":    {Int: &s.epochs, Min: 1, Max: 1000},
		"negatives": {Int: &s.negatives, Min: 1, Max: 255},
		"pairs":     {Int: &s.pairs, Min: 1, Max: 1e9},
		"rate":      {Float: &s.rate, Min: 1e-6, Max: 0.1},
		"l2":        {Float: &s.l2, Max: 5},
		"dropout":   {Float: &s.dropout, Max: 0.9},
	}
	if v == ABCNN {
		s.Filters, s.K = 48, 1
		delete(params, "k")
		delete(params, "hidden")
		delete(params, "dropout")
	}
	if err := options.SetParams(params); err != nil {
		return s, err
	}
	if s.epochs > 0 && s.pairs > 0 {
		return s, fmt.Errorf("%w: give epochs or pairs, not both", learn.ErrOption)
	}
	if err := s.Check(); err != nil {
		return s, fmt.Errorf("%w: %w", learn.ErrOption, err)
	}
	return s, vectors.Check(options)
}

// Train is [Variant.Fit] for the table of rankers.
func (v Variant) Train(ctx context.Context, history []ticket.Ticket, options learn.Options) (learn.Ranker, error) {
	ranker, err := v.Fit(ctx, history, options)
	if err != nil {
		return nil, err
	}
	return ranker, nil
}
