package network

// rowSet numbers the distinct word ids that it is given.
type rowSet struct {
	ids  []int32
	slot []int32 // by id: its place in ids plus one, or zero
}

func newRowSet(vocabulary int) rowSet { return rowSet{slot: make([]int32, vocabulary)} }

func (s *rowSet) add(id int32) int32 {
	if s.slot[id] == 0 {
		s.ids = append(s.ids, id)
		s.slot[id] = int32(len(s.ids))
	}
	return s.slot[id] - 1
}

// find gives -1 for an id that is not in the set.
func (s *rowSet) find(id int32) int32 { return s.slot[id] - 1 }

func (s *rowSet) reset() {
	for _, id := range s.ids {
		s.slot[id] = 0
	}
	s.ids = s.ids[:0]
}

// Gradient sums the gradients of several passes. Of the word table it holds only the rows that they used.
type Gradient struct {
	weights []float32
	used    rowSet
	rows    []float32 // one for each of used
	// pooled sums the inputs of the ticket's and the profile's dense layer.
	pooled [2]rowSum
}

// NewGradient returns a gradient of zero.
func (n *Network) NewGradient() *Gradient {
	return &Gradient{weights: make([]float32, len(n.Weights)), used: newRowSet(n.Words.Rows)}
}

func (g *Gradient) addWord(id int32, values []float32) {
	if at := int(g.used.add(id)) * len(values); at < len(g.rows) {
		addTo(g.rows[at:][:len(values)], values)
	} else {
		g.rows = append(g.rows, values...)
	}
}

// word gives nil for a row that no pass used.
func (g *Gradient) word(id int32, d int) []float32 {
	slot := int(g.used.find(id))
	if slot < 0 {
		return nil
	}
	return g.rows[slot*d:][:d]
}
