package web

import (
	"time"

	"github.com/firsthop/firsthop/internal/connect"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/store"
)

// shownActions is how many of the newest outside actions the page lists.
const shownActions = 30

type connectionsPage struct {
	Connections []connection
	Actions     []store.Action
}

type connection struct{ connect.Health }

// Behind is the lag in words.
func (c connection) Behind() string { return (time.Duration(c.Lag) * time.Second).String() }

// Tone is the colour of the state.
func (c connection) Tone() string {
	return map[connect.State]string{connect.Working: "good", connect.Failing: "alarm", connect.Importing: "warn"}[c.State]
}

func (v *visit) connections() (err error) {
	var page connectionsPage
	if hub := v.options.Hub; hub != nil {
		all, err := hub.Health(v.ctx, v.who)
		if err != nil {
			return err
		}
		for _, health := range all {
			page.Connections = append(page.Connections, connection{health})
		}
	}
	if page.Actions, err = v.desk.Actions(v.ctx, v.who, desk.Page{Limit: shownActions}); err != nil {
		return err
	}
	return v.show("connections", "Connections", page)
}
