package servicetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Storm fires alerts at the Alertmanager hook, so many to a request, over two connections for each
// group. It returns the time of the slowest reply. A new name makes new groups.
func Storm(ctx context.Context, s *Service, name string, alerts, groups, perRequest int) (slowest time.Duration, err error) {
	var next atomic.Int64
	var senders sync.WaitGroup
	times, failures := make([]time.Duration, 2*groups), make([]error, 2*groups)
	for sender := range times {
		senders.Go(func() {
			for failures[sender] == nil {
				n := int(next.Add(1) - 1)
				if n*perRequest >= alerts {
					return
				}
				body, began := notice(fmt.Sprint(name, n%groups), n*perRequest, perRequest), time.Now()
				failures[sender] = s.Call(ctx, "POST /v1/hooks/alertmanager", body, nil)
				times[sender] = max(times[sender], time.Since(began))
			}
		})
	}
	senders.Wait()
	return slices.Max(times), errors.Join(failures...)
}

func notice(group string, first, count int) []byte {
	alerts := make([]string, count)
	for i := range alerts {
		alerts[i] = fmt.Sprintf(`{"status": "firing", "labels": {"alertname": %[1]q, "instance": "node-%[2]d:9100", "job": "node", "severity": "critical"},
			"annotations": {"summary": "Disk is nearly full", "description": "The disk of node-%[2]d has less than 5%% left."}, "startsAt": %[3]q,
			"endsAt": "0001-01-01T00:00:00Z", "generatorURL": "http://prometheus.test/graph?g0.expr=node_filesystem_avail_bytes", "fingerprint": "%016[2]x"}`,
			group, first+i, time.Now().Format(time.RFC3339Nano))
	}
	return fmt.Appendf(nil, `{"version": "4", "status": "firing", "receiver": "firsthop", "groupKey": %q, "alerts": [%s]}`, group, strings.Join(alerts, ","))
}
