package dispatch_test

import (
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
)

// calendar wraps lines in an event. An empty line starts the next event.
func calendar(lines ...string) string {
	events := strings.ReplaceAll(strings.Join(lines, "\r\n"), "\r\n\r\n", "\r\nEND:VEVENT\r\nBEGIN:VEVENT\r\n")
	return "BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n" + events + "\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
}

// weekly alternates between two people, handing over on Mondays at 9 in Paris.
var weekly = calendar(
	"UID:1", "DTSTART;TZID=Europe/Paris:20250106T090000", "DTEND;TZID=Europe/Paris:20250113T090000", "RRULE:FREQ=WEEKLY;INTERVAL=2",
	"EXDATE;TZID=Europe/Paris:20260105T090000,20260119T090000", "SUMMARY:On call - Ana Lopez", "",
	"UID:2", "DTSTART;TZID=Europe/Paris:20250113T090000", "DURATION:P7D", "RRULE:FREQ=WEEKLY;INTERVAL=2", "ATTENDEE:mailto:bo@example.org", "SUMMARY:Ana's cover", "",
	"UID:2", "RECURRENCE-ID;TZID=Europe/Paris:20260209T090000", "DTSTART:20260209T090000", "DTEND:20260216T090000", "SUMMARY:ana", "",
	"UID:3", "STATUS:CANCELLED", "DTSTART;VALUE=DATE:20260304", "SUMMARY:bo")

func withRota(rota string, now time.Time) (*dispatch.Setup, error) {
	team := dispatch.Team{Name: "ops", Members: []string{"ana", "Ana Lopez", "bo"}, Rota: rota, TimeZone: "Europe/Paris"}
	return dispatch.NewSetup(dispatch.DefaultPolicy(), dispatch.Roster{Teams: teams{team}}, nil, now)
}

func TestWhoIsOnCall(t *testing.T) {
	outlook := strings.ReplaceAll(weekly, "Europe/Paris", "Romance Standard Time")
	for _, rota := range []string{
		weekly, "\ufeff" + strings.ReplaceAll(weekly, "\r", ""), outlook,
		strings.ReplaceAll(weekly, "\n", ""), strings.ReplaceAll(weekly, "\r\n", " \r\n  \r\n"), strings.TrimSpace(weekly),
		strings.ReplaceAll(weekly, " - ", `\n`),
		strings.Replace(weekly, "END:VEVENT\r\n", "END:VEVENT\r\nEND:VCALENDAR\r\nBEGIN:VCALENDAR\r\n", 1),
	} {
		for moment, want := range map[string]string{
			"2026-03-04T12:00:00Z": "Ana Lopez",
			"2026-03-09T07:59:00Z": "Ana Lopez",
			"2026-03-09T08:00:00Z": "bo",
			"2026-03-30T06:59:00Z": "bo", // the clocks went forward the day before
			"2026-03-30T07:00:00Z": "Ana Lopez",
			"2026-02-10T12:00:00Z": "ana",              // a swap
			"2026-01-20T12:00:00Z": "ana,Ana Lopez,bo", // a gap leaves everyone available
		} {
			now, _ := time.Parse(time.RFC3339, moment)
			s, err := withRota(rota, now)
			if err != nil {
				t.Fatal(err)
			}
			var available []string
			for _, member := range s.Roster.Teams[0].Members {
				if s.Away(member, now) == "" {
					available = append(available, member)
				}
			}
			if got := strings.Join(available, ","); got != want {
				t.Errorf("at %s: %s, want %s", moment, got, want)
			}
		}
	}
}

func TestARepeatIncludesItsLastDay(t *testing.T) {
	rota := calendar("DTSTART:20260302T090000", "DURATION:PT8H", "RRULE:FREQ=DAILY;UNTIL=20260304", "SUMMARY:bo")
	for day, want := range map[int]string{4: "is not on call", 5: ""} {
		now := time.Date(2026, 3, day, 12, 0, 0, 0, time.UTC)
		if s, err := withRota(rota, now); err != nil || s.Away("ana", now) != want {
			t.Errorf("on the %dth, ana should be %q (%v)", day, want, err)
		}
	}
}

func TestACalendarThatIsCutShortIsRefused(t *testing.T) {
	for _, rota := range []string{" ", weekly[:len(weekly)-20], weekly + "BEGIN:VCALENDAR\r\n"} {
		if _, err := withRota(rota, noon); err == nil {
			t.Errorf("took %q", rota)
		}
	}
}

func FuzzRota(f *testing.F) {
	f.Add(weekly)
	f.Add("BEGIN:VCALENDAR\nA;B=")
	f.Add(calendar("DTSTART:19700101T000000Z", "RRULE:FREQ=SECONDLY", "SUMMARY:bo"))
	f.Fuzz(func(t *testing.T, rota string) {
		if s, err := withRota(rota, noon); err == nil && s.Away("ops", noon) != "" {
			t.Error("a rota made its own team unavailable")
		}
	})
}

// A COUNT makes a rule be followed from its first day, so the same rule without one must agree.
func TestAnOldRuleIsFollowedFromNearThePresent(t *testing.T) {
	for _, rule := range []string{"FREQ=HOURLY;INTERVAL=31", "FREQ=DAILY;INTERVAL=3;BYDAY=MO,TU,SU", "FREQ=WEEKLY;INTERVAL=3;WKST=SU;BYDAY=SU,FR"} {
		var setups []*dispatch.Setup
		for _, count := range []string{"", ";COUNT=10000"} {
			setups = append(setups, must.Get(withRota(calendar("DTSTART:20190303T023000", "DURATION:PT9H", "RRULE:"+rule+count, "SUMMARY:bo"), noon)))
		}
		for hour := range 24 * dispatch.RotaDays {
			if at := noon.Add(time.Duration(hour) * time.Hour); setups[0].Away("ana", at) != setups[1].Away("ana", at) {
				t.Fatalf("%s differs at %v", rule, at)
			}
		}
	}
}
