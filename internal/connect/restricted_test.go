package connect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/internal/tracker/trackertest"
)

func TestWhatJiraRestrictsIsLeftOutUnlessAskedFor(t *testing.T) {
	t.Parallel()
	s := trackertest.New(t, "jira")
	tickets := history(3)
	tickets[0].Title, tickets[1].Resolution = trackertest.Restricted+" payslip", trackertest.Restricted+" root password"
	ids := s.Load(tickets)
	for _, asked := range []bool{false, true} {
		c := s.Config()
		c.Restricted = asked
		f := open(t, storetest.SQLite(t), config.Connections{"t": c})
		must.Do(t, f.Import(t.Context(), nil, false, func(connect.Progress) {}))
		issue, comment := f.story(ids[0]).Ticket, f.story(ids[1]).Ticket
		if (issue.Title != "") != asked || strings.Contains(fmt.Sprint(comment), "password") != asked || comment.Resolver != "bo" {
			t.Errorf("with restricted: %v, the desk has %+v and %+v", asked, issue, comment)
		}
	}
}
