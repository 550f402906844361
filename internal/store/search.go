package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strings"

	"encoding/json"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/phrase"
	"github.com/firsthop/firsthop/ticket"
)

const (
	// maxTerm and maxTerms bound, in bytes, a word and all the words that are indexed of one ticket.
	maxTerm  = 100
	maxTerms = 256 << 10
)

// Filter picks tickets. An empty field picks all.
type Filter struct {
	Status ticket.Status
	Stages []dispatch.Stage
	// Spellings are those of one expert's name.
	Spellings []string
	// Words must all be in the ticket.
	Words string
}

var errEnough = errors.New("enough")

// Visit reads up to limit tickets whose numbers are below before, the newest first. It gives each
// with its size in bytes, for as long as visit asks for more.
func (r Reader) Visit(f Filter, before int64, limit int, visit func(record *Record, size int) (more bool)) error {
	var args arguments
	var numbers string
	if strings.TrimSpace(f.Words) != "" {
		numbers = r.searching(f, before, &args)
	} else {
		numbers = filtering(f, before, &args)
	}
	where := `WHERE number IN (` + numbers + ` DESC LIMIT ` + add(&args, limit) + `) ORDER BY number DESC`
	var number, place int64
	var body sql.RawBytes
	err := r.each(`SELECT number, place, body FROM tickets `+where, args, []any{&number, &place, &body}, func() error {
		record := Record{Number: number, Place: place}
		if err := json.Unmarshal(body, &record); err != nil || visit(&record, len(body)) {
			return err
		}
		return errEnough
	})
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func filtering(f Filter, before int64, args *arguments) string {
	query := `SELECT number FROM tickets WHERE number < ` + add(args, before)
	if len(f.Spellings) > 0 {
		query += ` AND expert IN (` + add(args, keys(f.Spellings)...) + `)`
	}
	if len(f.Stages) > 0 {
		query += ` AND stage IN (` + add(args, f.Stages...) + `)`
	}
	if f.Status != "" {
		query += ` AND status = ` + add(args, f.Status)
	} else if len(f.Spellings) > 0 { // lets the index by expert give the order
		query += ` AND status IN ('open', 'closed', 'cancelled')`
	}
	return query + ` ORDER BY number`
}

// searching finds the filters in the index too, so that a common word with a rare filter is quick.
func (r Reader) searching(f Filter, before int64, args *arguments) string {
	var groups [][]string
	for word := range phrase.All(f.Words) {
		groups = append(groups, []string{term(word.Text)})
	}
	if len(groups) == 0 {
		groups = append(groups, facets("nothing", ""))
	}
	if f.Status != "" {
		groups = append(groups, facets("status", f.Status))
	}
	if len(f.Stages) > 0 {
		groups = append(groups, facets("stage", f.Stages...))
	}
	if len(f.Spellings) > 0 {
		groups = append(groups, facets("expert", keys(f.Spellings)...))
	}
	quote, and, or := r.store.syntax[0], r.store.syntax[1], r.store.syntax[2]
	clauses := make([]string, len(groups))
	for i, group := range groups {
		clauses[i] = "(" + quote + strings.Join(group, quote+or+quote) + quote + ")"
	}
	add(args, strings.Join(clauses, and))
	return `SELECT rowid FROM search WHERE ` + r.store.match + ` AND rowid < ` + add(args, before) + ` ORDER BY rowid`
}

// terms lists what a ticket can be found by, with spaces between.
func terms(r *Record) string {
	var all strings.Builder
	all.WriteString(strings.Join(slices.Concat(facets("status", r.Status), facets("stage", r.Stage), facets("expert", dispatch.Key(r.Expert))), " "))
	texts := slices.AppendSeq([]string{r.ID, r.Title, r.Type, r.Reporter, r.Resolver, r.Resolution, r.Description}, maps.Values(r.Fields))
	for _, hop := range r.Route {
		if texts = append(texts, hop.Expert); hop.Note != r.Resolution {
			texts = append(texts, hop.Note)
		}
	}
	for _, text := range texts {
		for word := range phrase.All(text) {
			if all.Len() > maxTerms {
				break
			}
			all.WriteByte(' ')
			all.WriteString(term(word.Text))
		}
	}
	return all.String()
}

func term(word string) string {
	if len(word) > maxTerm {
		return facets("word", word)[0]
	}
	return word
}

// facets gives each value a term that no word can equal.
func facets[T ~string](kind string, values ...T) []string {
	terms := make([]string, len(values))
	for i, value := range values {
		sum := sha256.Sum256([]byte(kind + " " + string(value)))
		terms[i] = "§" + hex.EncodeToString(sum[:8])
	}
	return terms
}
