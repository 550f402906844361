package dispatch_test

import (
	"testing"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
)

func FuzzDuration(f *testing.F) {
	for _, text := range []string{"0", "90s", "1h30m", "65535d", "2562047h"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var read, again dispatch.Duration
		if read.UnmarshalText(text) != nil {
			return
		}
		if written := must.Get(read.MarshalText()); read < 0 || again.UnmarshalText(written) != nil || again != read {
			t.Errorf("%q is written as %q, which gives %d", text, written, again)
		}
	})
}

// FuzzRepeats reaches the rule of a calendar, which changes to a whole file seldom leave readable.
func FuzzRepeats(f *testing.F) {
	f.Add("19700329T023000", "FREQ=HOURLY;INTERVAL=5;BYDAY=MO;WKST=SU;UNTIL=20300101")
	f.Add("20240229T000000", "FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29;BYSETPOS=-1;BYWEEKNO=9;COUNT=3")
	f.Add("20240229T000000", "FREQ=MONTHLY;BYDAY=-1FR,5MO;BYHOUR=3;BYEASTER=1")
	f.Fuzz(func(t *testing.T, start, rule string) {
		if s, err := withRota(calendar("DTSTART:"+start, "DURATION:PT1H", "RRULE:"+rule, "SUMMARY:bo"), noon); err == nil && s.Away("bo", noon) != "" {
			t.Error("the only one on the rota is away")
		}
	})
}
