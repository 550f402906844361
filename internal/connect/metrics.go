package connect

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/firsthop/firsthop/internal/desk"
)

// Describe sends nothing, which lets Collect leave out what it cannot read.
func (h *Hub) Describe(chan<- *prometheus.Desc) {}

// Collect implements [prometheus.Collector].
func (h *Hub) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	all, _ := h.Health(ctx, desk.Operator("metrics")) // firsthop_database_up tells of a failure
	for _, c := range all {
		gauge := func(name, help string, value float64) {
			about := prometheus.NewDesc("firsthop_connection_"+name, help, nil, prometheus.Labels{"connection": c.Name, "kind": c.Kind})
			out <- prometheus.MustNewConstMetric(about, prometheus.GaugeValue, value)
		}
		gauge("up", "Whether the connection's last piece of work did not fail.", map[bool]float64{true: 1}[c.State != Failing])
		gauge("lag_seconds", "The age of the newest finished poll or of the oldest pending action, whichever is greater.", c.Lag)
		gauge("pending_actions", "Writes and messages that are yet to be made.", float64(c.Pending))
		gauge("last_success_timestamp_seconds", "When it last worked; 0 for never.", float64(max(c.Worked.Unix(), 0)))
		gauge("last_error_timestamp_seconds", "When it last failed; 0 for never.", float64(max(c.Failed.Unix(), 0)))
	}
}
