package output

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Why tells a ticket's history with each decision, and then the ranking that it would get now, if there is one.
func Why(w io.Writer, c *dispatch.Case, history []store.Event, now *dispatch.Decision) error {
	var out bytes.Buffer
	line := func(indent int, format string, args ...any) {
		out.WriteString(strings.Repeat("  ", indent) + Line(strings.TrimSpace(fmt.Sprintf(format, args...))) + "\n")
	}
	candidates := func(d *dispatch.Decision) {
		for _, candidate := range d.Experts {
			line(2, "%s  %s  %s", candidate.Expert, Percent(candidate.Probability), candidate.Basis)
			if candidate.Reasons != nil {
				for _, reason := range reasonLines(candidate.Reasons) {
					line(3, "%s", reason)
				}
			}
		}
		for _, skip := range d.Skipped {
			line(2, "skipped %s (%s), who %s", skip.Expert, Percent(skip.Probability), skip.Reason)
		}
	}
	line(0, "%s  %s", c.ID, Excerpt(cmp.Or(c.Title, c.Description), 100))
	line(0, "It is %s (%s). %s", c.Status, c.Stage, map[bool]string{true: "Expert: " + c.Expert}[c.Expert != ""])
	if line(0, ""); len(history) == 0 {
		line(0, "It was imported, and nothing has been decided for it.")
	}
	for _, event := range history {
		line(0, "%s  %s (by %s)  %s", event.At.UTC().Format(time.DateTime), event.Kind, event.Actor, event.Expert)
		if d := event.Decision; d != nil {
			line(1, "%s: %s (model %d, mode %s)", strings.TrimSpace(string(d.Action)+" "+d.Expert), d.Reason, d.Model, d.Mode)
			candidates(d)
		}
	}
	if now != nil {
		line(0, "")
		line(0, "As things stand now, by model %d:", now.Model)
		candidates(now)
	}
	_, err := w.Write(out.Bytes())
	return err
}
