package blend

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/kernel"
)

const (
	wordsShown, signalsShown, similarShown = 6, 5, 3
	// leastWeight is the smallest change in log-odds that is worth telling.
	leastWeight = 0.05
	// rivals is how many of the leading candidates make up the typical one.
	rivals = 10
)

// explainer finds the reasons for one query's candidates.
type explainer struct {
	*Ranker
	q *query
	// typical is the mean row of the leading candidates.
	typical   []float32
	groups    []string
	similar   map[int][]learn.Similar
	spellings map[uint64]string
}

func (r *Ranker) explainer(q *query) *explainer {
	x := &explainer{Ranker: r, q: q, similar: r.neighbours.similar(q, similarShown), spellings: map[uint64]string{}}
	(&parser{spellings: x.spellings}).parse(&q.Ticket)
	leaders := q.order[:min(len(q.order), rivals)]
	for c, column := range r.columns {
		var sum float32
		for _, candidate := range leaders {
			sum += q.columns[c][candidate]
		}
		// A row of zeros joins them, so that a lone expert has reasons too.
		x.typical = append(x.typical, sum/float32(len(leaders)+1))
		if column.Reason != "" && !slices.Contains(x.groups, column.Reason) {
			x.groups = append(x.groups, column.Reason)
		}
	}
	return x
}

func (x *explainer) reasons(candidate int) *learn.Reasons {
	return &learn.Reasons{Words: x.words(candidate), Signals: x.weights(candidate), Similar: x.similar[candidate]}
}

// weights scores the candidate again for each group of columns, with that group made typical.
// What the score loses is the group's weight.
func (x *explainer) weights(candidate int) []learn.Signal {
	rows := x.q.gather(slices.Repeat([]int32{int32(candidate)}, len(x.groups)+1), new(kernel.Matrix))
	for i, group := range x.groups {
		x.makeTypical(rows.RowRange(i, i+1), group)
	}
	odds := make([]float32, rows.Rows)
	x.mixerFor(x.q).score(rows, odds)
	var signals []learn.Signal
	for i, group := range x.groups {
		weight := float64(odds[len(x.groups)] - odds[i])
		// Being a little below the typical rival is no reason. Having passed the ticket on is one.
		if said := x.say(group, candidate); said != "" && (weight >= leastWeight || group == triedReason) {
			signals = append(signals, learn.Signal{Name: group, Text: said, Weight: weight})
		}
	}
	slices.SortStableFunc(signals, func(a, b learn.Signal) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return signals[:min(len(signals), signalsShown)]
}

func (x *explainer) makeTypical(m kernel.Matrix, group string) {
	row := m.Row(0)
	var change float32
	for c, column := range x.columns {
		if column.Reason == group {
			change += column.Prior * (x.typical[c] - row[c])
			row[c] = x.typical[c]
		}
	}
	row[len(row)-2] += change / logUnit
	p := row[len(row)-1]
	row[len(row)-1] = p * exp(change) / (1 - p + p*exp(change))
}

func (x *explainer) say(group string, candidate int) string {
	for c, column := range x.columns {
		if value := x.q.columns[c][candidate]; column.Reason == group && column.Say != nil && value > 0.01 {
			if said := column.Say(x.q, value); said != "" {
				return said
			}
		}
	}
	return ""
}

// words are those with which the classifiers raise the candidate most.
func (x *explainer) words(candidate int) []string {
	entries := x.q.words()
	pulls := make([]float32, len(entries))
	for i, word := range entries {
		for _, c := range x.texts {
			pulls[i] += c.pull(word, candidate)
		}
	}
	var words []string
	best := learn.Best(pulls, wordsShown)
	for _, i := range best {
		if pulls[i] > max(0, pulls[best[0]]/10) {
			words = append(words, x.spellings[x.ledger.Vocabulary.Terms.Hashes[entries[i].id]])
		}
	}
	return words
}

func saying(s string) func(*query, float32) string { return func(*query, float32) string { return s } }

// sayShare puts a share between two phrases. One under 1% is no reason.
func sayShare(before string, share float32, after string) string {
	if share < 0.01 {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("%s %.0f%% %s", before, 100*share, after))
}
