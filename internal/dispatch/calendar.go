package dispatch

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"
)

// rotaEvents reads a team's calendar. Outlook names zones in its own way, so the team's time zone
// stands in for one name that is not IANA's.
func rotaEvents(team *Team) ([]ical.Event, error) {
	events, err := decodeEvents(team.Rota)
	if err != nil {
		return nil, invalid("the rota is not an iCalendar file: %v", err)
	}
	meant, foreign := map[string]string{}, 0
	for _, event := range events {
		for _, prop := range slices.Concat(slices.Collect(maps.Values(event.Props))...) {
			name := prop.Params.Get(ical.ParamTimezoneID)
			if name != "" && meant[name] == "" {
				meant[name] = name
				if _, err := time.LoadLocation(name); err != nil {
					meant[name], foreign = team.TimeZone, foreign+1
				}
			}
			if foreign > 1 || foreign == 1 && team.TimeZone == "" {
				return nil, invalid("the rota's time zone %q is unknown; the team's time_zone, such as Europe/Paris, can stand in for one such zone", name)
			} else if name != "" {
				prop.Params.Set(ical.ParamTimezoneID, meant[name])
			}
		}
	}
	return events, nil
}

func decodeEvents(calendar string) (events []ical.Event, err error) {
	defer func() { // the decoder indexes past the end of a line that stops inside a parameter
		if recover() != nil {
			err = errors.New("a line is cut short")
		}
	}()
	decoder := ical.NewDecoder(strings.NewReader(tidy(calendar)))
	for read := 0; ; read++ { // a file may hold several calendars
		decoded, err := decoder.Decode()
		switch {
		case err == nil:
			events = append(events, decoded.Events()...)
		case !errors.Is(err, io.EOF):
			return nil, err
		case read == 0 || !strings.HasSuffix(Key(calendar), "end:vcalendar"):
			return nil, errors.New("it does not end with END:VCALENDAR")
		default:
			return events, nil
		}
	}
}

// Unfold joins the lines that a calendar has broken for length, and ends each with "\n".
func Unfold(calendar string) string {
	calendar = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(calendar)
	return strings.NewReplacer("\n ", "", "\n\t", "").Replace(calendar)
}

// tidy takes out the stray spaces of a file that was edited by hand.
func tidy(calendar string) string {
	lines := strings.Split(Unfold(strings.TrimLeft(calendar, "\ufeff \r\n")), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return strings.Join(lines, "\n") + "\n"
}

func text(event ical.Event, name string) string {
	if prop := event.Props.Get(name); prop != nil {
		return lineBreaks.Replace(prop.Value)
	}
	return ""
}

// lineBreaks keeps the letter of an escape from joining the name after it.
var lineBreaks = strings.NewReplacer(`\\`, `\`, `\n`, " ", `\N`, " ")
