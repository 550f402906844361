package blend

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/internal/parallel"
)

// A saved ranker is a row of parts, each after its length in 8 bytes, so that the cores can share
// the work: the columns' names, the ledger, what was fitted, and each signal's state.
const lengthBytes = 8

func (r *Ranker) parts(names *[]string) []any {
	parts := []any{names, &r.ledger, &r.fitted}
	for _, signal := range r.signals {
		parts = append(parts, signal.State())
	}
	return parts
}

func (r *Ranker) columnNames() []string {
	names := make([]string, len(r.columns))
	for i, column := range r.columns {
		names[i] = column.Name
	}
	return names
}

// MarshalBinary implements [learn.Ranker].
func (r *Ranker) MarshalBinary() ([]byte, error) {
	r.changing.Lock()
	parts := r.parts(new(r.columnNames()))
	pieces, errs := make([][]byte, 2*len(parts)), make([]error, len(parts))
	parallel.For(len(parts), func(i int) {
		pieces[2*i+1], errs[i] = state.Marshal(parts[i])
		pieces[2*i] = binary.LittleEndian.AppendUint64(nil, uint64(len(pieces[2*i+1])))
	})
	r.changing.Unlock()
	return slices.Concat(pieces...), errors.Join(errs...)
}

// Load reads what MarshalBinary wrote. The ranker keeps data as its own memory, and changes it as it learns.
func Load(data []byte) (learn.Ranker, error) {
	r := newRanker()
	var names []string
	parts, pieces := r.parts(&names), split(data)
	if len(pieces) != len(parts) || state.Unmarshal(pieces[0], &names) != nil || !slices.Equal(names, r.columnNames()) {
		return nil, fmt.Errorf("%w, or it has other signals than this version; train it again", state.ErrInconsistent)
	}
	errs := make([]error, len(parts))
	parallel.For(len(parts), func(i int) { errs[i] = state.Unmarshal(pieces[i], parts[i]) })
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	sizes := limits{Experts: len(r.ledger.Experts), Terms: len(r.ledger.Vocabulary.Tickets)}
	restorers := []func(limits) bool{r.ledger.restore}
	for _, signal := range r.signals {
		restorers = append(restorers, signal.Restore)
	}
	sound := make([]bool, len(restorers))
	parallel.For(len(restorers), func(i int) { sound[i] = restorers[i](sizes) })
	if f := &r.fitted; slices.Contains(sound, false) ||
		!f.New.restore(len(names)) || !f.Bounced.restore(len(names)) || !f.Calibration.sound() || len(f.Highest) != len(names) {
		return nil, state.ErrInconsistent
	}
	return r, nil
}

// split gives nothing if the lengths do not add up.
func split(data []byte) (pieces [][]byte) {
	for len(data) > 0 {
		if len(data) < lengthBytes || binary.LittleEndian.Uint64(data) > uint64(len(data)-lengthBytes) {
			return nil
		}
		end := lengthBytes + binary.LittleEndian.Uint64(data)
		pieces, data = append(pieces, data[lengthBytes:end]), data[end:]
	}
	return pieces
}
