package backtest

import "encoding/json"

// MarshalJSON writes the form that "backtest --format json" promises.
func (s *Study) MarshalJSON() ([]byte, error) {
	type threshold struct {
		Target    float64  `json:"target"`
		Share     float64  `json:"share"`
		Precision *float64 `json:"precision"` // null if nothing was assigned
	}
	type bounce struct {
		Tickets  int     `json:"tickets"`
		P1       float64 `json:"p@1"`
		NextName float64 `json:"next_name_p@1"`
	}
	type result struct {
		System
		Live      bool       `json:"live"`
		P1        float64    `json:"p@1"`
		P3        float64    `json:"p@3"`
		P5        float64    `json:"p@5"`
		MSTR      float64    `json:"mstr"`
		Auto80    float64    `json:"auto@80"`
		Threshold *threshold `json:"threshold,omitempty"`
		Bounce    *bounce    `json:"after_bounce,omitempty"`
		Training  float64    `json:"train_s"`
		Ranking   float64    `json:"rank_s"`
	}
	resultOf := func(t *Trial) result {
		m := t.Summary()
		r := result{m.System, m.Live, m.P1.Value(), m.P3.Value(), m.P5.Value(), m.MSTR.Value, m.Auto80, nil, nil, m.TrainSeconds, m.RankSeconds}
		if m.Assigned.Of > 0 {
			r.Threshold = &threshold{Target: s.Plan.Precision, Share: m.Assigned.Value()}
		}
		if m.Precision.Of > 0 {
			r.Threshold.Precision = new(m.Precision.Value())
		}
		if m.Bounce.Model.Of > 0 {
			r.Bounce = &bounce{m.Bounce.Model.Of, m.Bounce.Model.Value(), m.Bounce.Rival.Value()}
		}
		return r
	}
	var results []result
	for i := range s.Trials {
		results = append(results, resultOf(&s.Trials[i]))
	}
	return json.Marshal(struct {
		Results  []result `json:"results"`
		Baseline result   `json:"baseline"`
		Split    Split    `json:"split"`
		Tickets  int      `json:"tickets"`
		Tested   int      `json:"tested"`
	}{results, resultOf(&s.Baseline), s.Plan.Split, len(s.History), len(s.Baseline.Outcomes)})
}
