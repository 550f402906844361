package web

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"strings"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/backtest/report"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/internal/store"
)

func (c *Console) performanceRoutes() {
	c.route("GET /performance", desk.ToView, (*visit).performance)
	c.route("GET /performance/backtest", desk.ToView, (*visit).backtest)
	c.route("POST /performance/backtest", desk.ToAdminister, (*visit).startBacktest)
	c.route("POST /performance/precision", desk.ToAdminister, (*visit).savePrecision)
	c.route("GET /performance/models", desk.ToView, (*visit).models)
	c.route("POST /performance/models/train", desk.ToAdminister, func(v *visit) error {
		return v.done(v.desk.Retrain(v.ctx, v.who, nil), v.back(), "Training has been asked for")
	})
	c.route("POST /performance/models/promote", desk.ToAdminister, func(v *visit) error {
		id, err := v.number("id", "The model")
		if err == nil {
			err = v.desk.Promote(v.ctx, v.who, int64(id))
		}
		return v.done(err, v.back(), "Model %d is active", id)
	})
	c.route("POST /performance/models/rollback", desk.ToAdminister, func(v *visit) error {
		return v.done(v.desk.Rollback(v.ctx, v.who), v.back(), "Rolled back")
	})
}

type performancePage struct {
	*desk.Performance
	Newest                  int
	Spans                   []int
	Accuracy, Hops, Assigns template.HTML
	Slider                  slider
}

func (v *visit) performance() error {
	spans := []int{1000, 5000, 50_000}
	newest, errNewest := v.number("newest", "The number of tickets")
	page := performancePage{Newest: cmp.Or(newest, spans[0]), Spans: spans}
	var err, errSlider error
	page.Performance, err = v.desk.Performance(v.ctx, v.who, page.Newest)
	page.Slider, errSlider = v.slider()
	if err = cmp.Or(errNewest, err, errSlider); err != nil {
		return err
	}
	var labels []string
	var suggestion, firstHop, steps, assigned, safe []backtest.Rate
	for i, p := range page.Periods {
		if labels = append(labels, day(p.From)); p.From.IsZero() {
			labels[i] = fmt.Sprint("Part ", i+1)
		}
		suggestion, firstHop, assigned = append(suggestion, p.Suggestion), append(firstHop, p.FirstHop), append(assigned, p.Assigned)
		steps, safe = append(steps, backtest.Rate{Hits: p.Steps, Of: p.FirstHop.Of}), append(safe, p.Safe)
	}
	ofDesk := func(values []backtest.Rate) report.Line {
		return report.Line{Name: "your desk", Style: "baseline", Values: values}
	}
	ofModel := func(values []backtest.Rate) report.Line {
		return report.Line{Name: "firsthop", Style: "model", Values: values}
	}
	page.Accuracy = report.Trend{Title: "First choice right", Periods: labels, Lines: []report.Line{ofDesk(firstHop), ofModel(suggestion)}}.Draw()
	page.Hops = report.Trend{Title: "Experts a ticket", Periods: labels, Lines: []report.Line{ofDesk(steps)}, IsMean: true}.Draw()
	page.Assigns = report.Trend{Title: "Of new tickets", Periods: labels, Lines: []report.Line{
		{Name: "sure enough", Style: "baseline", Values: safe}, {Name: "assigned", Style: "model", Values: assigned},
	}}.Draw()
	return v.show("performance", "Performance", page)
}

// slider sets the target precision, in whole percent.
type slider struct {
	Lowest, Highest, Target int
	// Shares lists what would be assigned at each position, and Share at the target. Both are empty if the model cannot tell.
	Shares, Share string
	Sets          bool
	// Next is the page that saving leads to, if not the same.
	Next string
}

func (v *visit) slider() (slider, error) {
	policy, err := v.desk.Policy(v.who)
	s := slider{Target: max(int(math.Round(100*policy.Precision)), 1), Sets: v.may(desk.ToAdminister)}
	s.Lowest, s.Highest = min(50, s.Target), max(99, s.Target)
	var precisions []float64
	for percent := s.Lowest; percent <= s.Highest; percent++ {
		precisions = append(precisions, float64(percent)/100)
	}
	shares, errShares := v.desk.SafeShares(v.who, precisions)
	labels := make([]string, len(shares))
	for i, share := range shares {
		if labels[i] = output.Percent(share); s.Lowest+i == s.Target {
			s.Share = labels[i]
		}
	}
	s.Shares = strings.Join(labels, " ")
	return s, cmp.Or(err, errShares)
}

func (v *visit) savePrecision() error {
	percent, err := v.number("precision", "The precision")
	if err == nil {
		err = v.desk.SetPolicy(v.ctx, v.who, map[string]any{"precision": float64(percent) / 100})
	}
	return v.done(err, localPath(cmp.Or(v.field("next"), v.back())), "The target precision is %d%%", percent)
}

type backtestPage struct {
	Result  *desk.Backtest
	Figures report.Figures
	Job     job
}

func (v *visit) readBacktest() (page backtestPage, err error) {
	page.Job = v.setup.state().job
	if page.Result, err = v.desk.LastBacktest(v.ctx, v.who); page.Result != nil {
		page.Figures = report.Draw(&page.Result.Analysis)
	}
	return page, err
}

func (v *visit) backtest() error {
	page, err := v.readBacktest()
	if err != nil {
		return err
	}
	return v.show("backtest", "Back-test", page)
}

type modelsPage struct {
	*desk.Models
	// Earlier is the model that a rollback returns to, or 0.
	Earlier int64
}

func (v *visit) models() error {
	models, err := v.desk.Models(v.ctx, v.who)
	if err != nil {
		return err
	}
	page, byID := modelsPage{Models: models}, map[int64]store.Model{}
	for _, m := range models.Models {
		byID[m.ID] = m
	}
	page.Earlier = byID[byID[models.Active].Replaced].ID
	return v.show("models", "Models", page)
}
