package blend

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/firsthop/firsthop/internal/learn"
)

const (
	wordsShown, signalsShown, similarShown = 6, 5, 3
	// leastWeight is the smallest change in log-odds that is worth telling.
	leastWeight = 0.05
	// rivals is how many of the leading candidates make up the typical one.
	rivals = 10
)

// reason is a group of columns, which an explanation weighs together.
type reason struct {
	name   string
	places []int
}

func reasonsOf(columns []column) (reasons []reason) {
	for c, column := range columns {
		if at := slices.IndexFunc(reasons, func(r reason) bool { return r.name == column.Reason }); at >= 0 {
			reasons[at].places = append(reasons[at].places, c)
		} else if column.Reason != "" {
			reasons = append(reasons, reason{column.Reason, []int{c}})
		}
	}
	return reasons
}

// explainer finds the reasons for one query's candidates.
type explainer struct {
	*Ranker
	q *query
	// typical is the mean row of the leading candidates.
	typical   []float32
	spellings map[uint64]string
}

func (r *Ranker) explainer(q *query, leading []int, spellings map[uint64]string) *explainer {
	x := &explainer{Ranker: r, q: q, spellings: spellings}
	for _, column := range q.columns {
		var sum float32
		for _, candidate := range leading {
			sum += column[candidate]
		}
		// A row of zeros joins them, so that a lone expert has reasons too.
		x.typical = append(x.typical, sum/float32(len(leading)+1))
	}
	return x
}

func (x *explainer) explain(candidate int) *learn.Reasons {
	return &learn.Reasons{Words: x.words(candidate), Signals: x.weights(candidate), Similar: x.neighbours.similar(x.q, candidate, similarShown)}
}

// weights scores the candidate again for each reason, with its columns made typical.
// What the score loses is the reason's weight.
func (x *explainer) weights(candidate int) []learn.Signal {
	rows := x.q.gather(slices.Repeat([]int{candidate}, len(x.reasons)+1), &x.q.gathered)
	for i, reason := range x.reasons {
		x.makeTypical(rows.Row(i), reason)
	}
	odds := make([]float32, rows.Rows)
	x.panelFor(x.q).Whole.score(rows, odds)
	var signals []learn.Signal
	for i, reason := range x.reasons {
		weight := float64(odds[len(x.reasons)] - odds[i])
		// Being a little below the typical rival is no reason. Having passed the ticket on is one.
		if !(weight >= leastWeight || reason.name == triedReason) {
			continue
		}
		if said := x.say(reason, candidate); said != "" {
			signals = append(signals, learn.Signal{Name: reason.name, Text: said, Weight: weight})
		}
	}
	slices.SortStableFunc(signals, func(a, b learn.Signal) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return signals[:min(len(signals), signalsShown)]
}

func (x *explainer) makeTypical(row []float32, reason reason) {
	var change float32
	for _, c := range reason.places {
		change += x.columns[c].Prior * (x.typical[c] - row[c])
		row[c] = x.typical[c]
	}
	row[len(row)-2] += change / logUnit
	p := row[len(row)-1]
	row[len(row)-1] = p * exp(change) / (1 - p + p*exp(change))
}

func (x *explainer) say(reason reason, candidate int) string {
	for _, c := range reason.places {
		if value, say := x.q.columns[c][candidate], x.columns[c].Say; say != nil && value > 0.01 {
			if said := say(x.q, value); said != "" {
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
	strongest := learn.Best(pulls, wordsShown)
	for _, i := range strongest {
		if pulls[i] > max(0, pulls[strongest[0]]/10) {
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
