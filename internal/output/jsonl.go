package output

import (
	"bytes"
	"errors"
	"strconv"

	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/learn"
)

// JSONLines writes one object a ticket: its id, the fields of [learn.Ranking], and "safe".
// The list of experts is written by hand, as encoding/json would take longer than most rankings.
func JSONLines() Format { return Format{Answer: jsonLine} }

func jsonLine(out *bytes.Buffer, answer Answer) error {
	rest, err := marshal(struct {
		learn.Ranking
		Experts *struct{} `json:"experts,omitempty"` // hides the list
		Safe    *bool     `json:"safe,omitempty"`
	}{Ranking: answer.Ranking, Safe: answer.Safe})
	if err != nil {
		return err
	}
	out.WriteString(`{"id":`)
	writeString(out, answer.Ticket.ID)
	out.WriteString(`,"experts":[`)
	for i, candidate := range answer.Ranking.Experts {
		if i > 0 {
			out.WriteByte(',')
		}
		err = errors.Join(err, writeCandidate(out, candidate))
	}
	out.WriteByte(']')
	if len(rest) > len("{}") {
		out.WriteByte(',')
	}
	out.Write(rest[len("{"):])
	out.WriteByte('\n')
	return err
}

func writeCandidate(out *bytes.Buffer, candidate learn.Candidate) error {
	out.WriteString(`{"expert":`)
	writeString(out, candidate.Expert)
	out.WriteString(`,"probability":`)
	out.Write(strconv.AppendFloat(out.AvailableBuffer(), candidate.Probability, 'g', -1, 32))
	if candidate.Reasons != nil {
		reasons, err := marshal(candidate.Reasons)
		if err != nil {
			return err
		}
		out.WriteString(`,"reasons":`)
		out.Write(reasons)
	}
	return out.WriteByte('}')
}

func writeString(out *bytes.Buffer, s string) {
	out.Write(export.AppendQuoted(out.AvailableBuffer(), s))
}
