package backtest

import "math"

// z is the half-width of a 95% interval, in standard errors.
const z = 1.96

// Estimate is a figure with its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// Rate counts how often something held.
type Rate struct{ Hits, Of int }

// Count adds one case.
func (r *Rate) Count(hit bool) {
	r.Of++
	if hit {
		r.Hits++
	}
}

// Value is the share of hits, or 0 if nothing was counted.
func (r Rate) Value() float64 { return float64(r.Hits) / float64(max(r.Of, 1)) }

// Estimate gives Wilson's interval, which stays sound for few tickets and extreme shares.
func (r Rate) Estimate() Estimate {
	if r.Of == 0 {
		return Estimate{High: 1}
	}
	p, n := r.Value(), float64(r.Of)
	middle, half := (p+z*z/(2*n))/(1+z*z/n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))/(1+z*z/n)
	return Estimate{Value: p, Low: max(middle-half, 0), High: min(middle+half, 1)}
}

// Reaches reports whether the rate is at the target, or short of it by at most two standard errors.
func (r Rate) Reaches(target float64) bool {
	return r.Of > 0 && r.Value() >= target-2*math.Sqrt(target*(1-target)/float64(r.Of))
}

// mean adds up numbers for an estimate of their mean.
type mean struct{ n, sum, squares float64 }

func (m *mean) add(x float64) { m.n, m.sum, m.squares = m.n+1, m.sum+x, m.squares+x*x }

func (m *mean) estimate() Estimate {
	n := max(m.n, 1)
	value := m.sum / n
	half := z * math.Sqrt(max(m.squares-m.sum*value, 0)/max(n-1, 1)/n)
	return Estimate{Value: value, Low: value - half, High: value + half}
}

// Duel compares the model with a rival on the same tickets.
type Duel struct {
	Model, Rival Rate
	// Split counts the tickets that just one of the two got right.
	Split int
}

func (d *Duel) count(model, rival bool) {
	d.Model.Count(model)
	d.Rival.Count(rival)
	if model != rival {
		d.Split++
	}
}

// Won reports whether the model leads by more than chance would explain, by McNemar's test.
func (d Duel) Won() bool { return d.lead() > z }

// Lost is the same for the rival.
func (d Duel) Lost() bool { return d.lead() < -z }

func (d Duel) lead() float64 {
	return float64(d.Model.Hits-d.Rival.Hits) / math.Sqrt(float64(max(d.Split, 1)))
}
