package desk

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/firsthop/firsthop/internal/store"
)

// metrics counts what this process does, and reads the desk's state when it is scraped.
type metrics struct {
	desk                       *Desk
	events, decisions, actions *prometheus.CounterVec
}

func newMetrics(d *Desk) *metrics {
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: "firsthop", Name: name, Help: help}, labels)
	}
	return &metrics{
		desk:      d,
		events:    counter("ticket_events_total", "Changes to tickets.", "kind"),
		decisions: counter("decisions_total", "Decisions on tickets.", "action"),
		actions:   counter("action_attempts_total", "Attempts at outside actions, by the state that they led to.", "outlet", "state"),
	}
}

// Metrics returns the desk's metrics, for a Prometheus registry.
func (d *Desk) Metrics() prometheus.Collector { return d.metrics }

func (m *metrics) count(event *store.Event) {
	m.events.WithLabelValues(event.Kind).Inc()
	if event.Decision != nil {
		m.decisions.WithLabelValues(string(event.Decision.Action)).Inc()
	}
}

// Describe sends nothing, which lets Collect leave out what it cannot read.
func (m *metrics) Describe(chan<- *prometheus.Desc) {}

func (m *metrics) Collect(out chan<- prometheus.Metric) {
	m.events.Collect(out)
	m.decisions.Collect(out)
	m.actions.Collect(out)
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("firsthop_"+name, help, nil, labels), prometheus.GaugeValue, value)
	}
	share := func(name, help string, part, whole int, labels prometheus.Labels) {
		if whole > 0 {
			gauge(name, help, float64(part)/float64(whole), labels)
		}
	}
	one := map[bool]float64{true: 1}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	status, err := m.desk.Status(ctx, service)
	if gauge("database_up", "Whether the database can be read.", one[err == nil], nil); err != nil {
		return
	}
	gauge("model", "The id of the model that ranks; 0 for none.", float64(status.Model), nil)
	gauge("training_failed", "Whether the last training run failed.", one[status.Training.Error != ""], nil)
	gauge("auto_demoted", "Whether auto mode only suggests, because its precision has fallen.", one[status.Precision.Demoted], nil)
	for stage, count := range status.Open {
		gauge("open_tickets", "Open tickets.", float64(count), prometheus.Labels{"stage": stage})
	}
	for trial, score := range map[store.Trial]store.Score{store.ByPerson: status.Precision.ByPerson, store.ByService: status.Precision.ByService} {
		share("precision", "The share of recent safe choices that were right.", score.Right, score.Of, prometheus.Labels{"assigned_by": string(trial)})
	}
	share("assigned_share", "The share of recently resolved tickets that the service assigned.", status.Assigned, status.Decided, nil)
}
