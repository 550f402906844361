package output

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/firsthop/firsthop/internal/learn"
)

// Listing writes a paragraph a ticket, for people.
func Listing() Format { return Format{Answer: paragraph} }

func paragraph(out *bytes.Buffer, answer Answer) error {
	const newcomerWorthNaming = 0.1
	t, ranking := answer.Ticket, answer.Ranking
	fmt.Fprintln(out, strings.TrimSpace(Line(t.ID)+"  "+cmp.Or(Excerpt(cmp.Or(t.Title, t.Description), 80), "(no text)")))
	if len(t.Route) > 0 {
		tried := make([]string, len(t.Route))
		for i, hop := range t.Route {
			tried[i] = Line(hop.Expert)
		}
		fmt.Fprintf(out, "  after %s\n", strings.Join(tried, ", "))
	}
	digits := len(strconv.Itoa(len(ranking.Experts)))
	for i, candidate := range ranking.Experts {
		fmt.Fprintf(out, "  %*d. %4s  %s", digits, i+1, Percent(candidate.Probability), Line(candidate.Expert))
		switch {
		case i > 0 || answer.Safe == nil:
		case *answer.Safe:
			out.WriteString("  (safe to assign)")
		default:
			out.WriteString("  (not sure enough to assign)")
		}
		out.WriteByte('\n')
		for _, reason := range reasonLines(candidate.Reasons) {
			fmt.Fprintf(out, "%*s%s\n", digits+12, "", Line(reason))
		}
	}
	if ranking.Newcomer >= newcomerWorthNaming {
		fmt.Fprintf(out, "  %*s  %4s  someone new\n", digits, "", Percent(ranking.Newcomer))
	}
	if ranking.Unfamiliar {
		out.WriteString("  This ticket is unlike any in the history.\n")
	}
	return out.WriteByte('\n')
}

func reasonLines(reasons *learn.Reasons) []string {
	if reasons == nil {
		return nil
	}
	var lines, pairs []string
	if len(reasons.Words) > 0 {
		lines = append(lines, "words: "+strings.Join(reasons.Words, ", "))
	}
	for _, signal := range reasons.Signals {
		lines = append(lines, fmt.Sprintf("%s (%+.1f)", signal.Text, signal.Weight))
	}
	for _, similar := range reasons.Similar {
		line := fmt.Sprintf("resolved %s (%s alike): %s", similar.ID, Percent(similar.Similarity), Excerpt(similar.Title, 60))
		if similar.Resolution != "" {
			line += " → " + Excerpt(similar.Resolution, 80)
		}
		lines = append(lines, line)
	}
	for _, pair := range reasons.Attention {
		pairs = append(pairs, fmt.Sprintf("%s ~ %s (%.2f)", pair.TicketWord, pair.ProfileWord, pair.Weight))
	}
	if len(pairs) > 0 {
		lines = append(lines, "attention: "+strings.Join(pairs, ", "))
	}
	return lines
}
