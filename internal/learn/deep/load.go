package deep

import (
	"github.com/firsthop/firsthop/internal/learn"
	"github.com/firsthop/firsthop/internal/learn/blend"
	"github.com/firsthop/firsthop/internal/learn/cnn"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/ticket"
)

// Load reads what MarshalBinary wrote.
func Load(data []byte) (learn.Ranker, error) {
	var s saved
	if err := state.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	base, err := blend.Load(s.Blend)
	if err != nil {
		return nil, err
	}
	r := &ranker{liveRanker: base.(liveRanker), memory: &memory{}, mixer: s.Mixer}
	if r.network, err = cnn.Open(s.Network); err != nil {
		return nil, err
	}
	if err := r.memory.unmarshal(s.Memory, len(r.network.Read(ticket.Filed{}).Meaning())); err != nil {
		return nil, err
	}
	if !r.mixer.sound() {
		return nil, state.ErrInconsistent
	}
	return r, nil
}
