package blend

// situation tells the mixer how far the other signals can be trusted for this ticket.
// It favours no expert.
type situation struct{}

func (situation) Columns() []column {
	return []column{
		{Name: "dated"}, {Name: "hours since the last event", Capped: true}, {Name: "words"}, {Name: "newcomers"},
		{Name: "is unknown"}, {Name: "is the stand-in"},
	}
}

func (situation) Score(q *query, columns [][]float32) {
	if !q.Ticket.Created.IsZero() && !q.latest.IsZero() {
		fill(columns[0], 1)
		fill(columns[1], magnitude(4*float32(q.Ticket.Created.Sub(q.latest).Hours())))
	}
	fill(columns[2], magnitude(float32(len(q.words()))))
	fill(columns[3], magnitude(300*q.newcomerRate))
	columns[4][q.stranger()] = 1
	columns[5][q.newcomer()] = 1
}

func (situation) Learn(*event)        {}
func (situation) State() any          { return &struct{}{} }
func (situation) Restore(limits) bool { return true }
