package text

import (
	"strings"
	"testing"
)

func TestKeywords(t *testing.T) {
	for message, want := range map[string]string{
		"The printer is probably broken again since all of us moved upstairs":    "printer broken moved upstairs",
		"Job_593 suddenly failed with ORA-00600 on db-01 at 2026-03-01 09:15:00": "job_593 failed ora-00600 db-01",
		"VPN is down, Outlook does not start, and everything is very slow":       "vpn down outlook not start slow",
		"two nightly builds cannot apply the assembly: 503 from 10.0.0.7":        "nightly builds cannot apply assembly 503 10.0.0.7",
		"Der Drucker ist kaputt": "drucker kaputt",
		"我的打印":                   "我的 的打 打 打印 印",
		"":                       "",
	} {
		if got := strings.Join(Keywords(message), " "); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}
