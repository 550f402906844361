package store

import (
	"errors"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
)

// Outcome sets what was decided for a resolved ticket beside what happened. It holds no text.
type Outcome struct {
	ID       string    `json:"id"`
	Created  time.Time `json:"created,omitzero"`
	Resolved time.Time `json:"resolved,omitzero"`
	Type     string    `json:"type,omitempty"`
	// Route names all who had it, in order.
	Route    []string `json:"route,omitempty"`
	Resolver string   `json:"resolver"`
	// Picked is the first expert whom a person chose, unless that was only stamped on at closing.
	Picked string   `json:"picked,omitempty"`
	Seals  []string `json:"seals,omitempty"`
	// First is missing for a ticket that arrived as history. Hit says that its choice was right.
	First *dispatch.First `json:"first,omitempty"`
	Hit   bool            `json:"hit,omitempty"`
}

// Trial is the way in which a safe choice was put to the test.
type Trial string

// The trials. An automatic pick tends to confirm itself, so only ByPerson is a fair one.
const (
	ByPerson  Trial = "person"
	ByService Trial = "service"
)

// Score counts the right ones among some choices.
type Score struct {
	Right int `json:"right"`
	Of    int `json:"of"`
}

func (tx *Tx) setOutcome(number int64, o *Outcome) error {
	var trial Trial
	if o.First != nil && o.First.Safe {
		trial = map[bool]Trial{false: ByPerson, true: ByService}[o.First.Assigned]
	}
	hit := 0
	if o.Hit {
		hit = 1
	}
	return tx.exec(`INSERT INTO outcomes VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (ticket) DO UPDATE
		SET (resolved, resolver, trial, hit, body) = ($3, $4, $5, $6, $7)`,
		number, tx.Locked.Place, o.Resolved.UnixMicro(), dispatch.Key(o.Resolver), string(trial), hit, asJSON{o})
}

// Outcomes lists up to limit of those resolved from one moment until another, the newest first.
func (r Reader) Outcomes(from, until time.Time, limit int) ([]Outcome, error) {
	return decoded(r, func(*Outcome, int64, int64) {},
		`SELECT ticket, place, body FROM outcomes WHERE resolved >= $1 AND resolved < $2 ORDER BY resolved DESC LIMIT $3`,
		from.UnixMicro(), until.UnixMicro(), limit)
}

// SampleOutcomes lists one in every so many of the newest outcomes, the newest first.
func (r Reader) SampleOutcomes(newest, every int) ([]Outcome, error) {
	return decoded(r, func(*Outcome, int64, int64) {}, `SELECT ticket, place, body FROM outcomes WHERE ticket IN
		(SELECT ticket FROM (SELECT ticket FROM outcomes ORDER BY resolved DESC LIMIT $1) AS newest WHERE ticket % $2 = 0)
		ORDER BY resolved DESC, ticket DESC`, newest, every)
}

// Precision scores up to limit of the newest trials that ended after a place.
func (r Reader) Precision(trial Trial, after int64, limit int) (s Score, err error) {
	err = r.row(`SELECT coalesce(sum(hit), 0), count(*) FROM
		(SELECT hit FROM outcomes WHERE trial <> '' AND trial = $1 AND place > $2 ORDER BY place DESC LIMIT $3) AS newest`,
		[]any{string(trial), after, limit}, &s.Right, &s.Of)
	return s, err
}

// Resolved counts the resolved tickets, up to a limit.
func (r Reader) Resolved(limit int) (count int, err error) {
	err = r.row(`SELECT count(*) FROM (SELECT resolved FROM outcomes ORDER BY resolved LIMIT $1) AS found`, []any{limit}, &count)
	return count, err
}

// ResolvedCount counts the tickets that an expert resolved, up to a limit.
func (r Reader) ResolvedCount(spellings []string, limit int) (int, error) {
	return r.countOf(`outcomes WHERE resolver`, spellings, limit)
}

// LastResolved is when an expert, or with no spellings anyone, last resolved a ticket. It is zero where unknown.
func (r Reader) LastResolved(spellings []string) (time.Time, error) {
	var args arguments
	query := `SELECT resolved FROM outcomes`
	if len(spellings) > 0 {
		query += ` WHERE resolver IN (` + add(&args, keys(spellings)...) + `)`
	}
	last := time.Time{}.UnixMicro()
	err := r.row(query+` ORDER BY resolved DESC LIMIT 1`, args, &last)
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return time.UnixMicro(last).UTC(), err
}
