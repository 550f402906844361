package desk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Signal takes a monitor's notice of a group of alerts. Each episode of a group is one ticket, which
// repeats leave alone. A caller reaches only the groups that it has sent itself. The record is nil
// if a group has cleared that was never heard to fire.
func (d *Desk) Signal(ctx context.Context, who Caller, signal dispatch.Signal) (record *store.Record, changed bool, err error) {
	if err := cmp.Or(who.Check(ToFile), checkLive(&signal.Ticket), d.away()); err != nil {
		return nil, false, err
	}
	sum := sha256.Sum256([]byte(who.Name + "\x00" + signal.Group))
	group := fmt.Sprintf("alert-%x", sum[:6])
	last, err := d.store.Read(ctx).LastEpisode(group)
	var id string
	switch unknown := errors.Is(err, ErrNotFound); {
	case unknown && !signal.Firing && !signal.Exact:
		return nil, false, nil
	case unknown:
		id = store.EpisodeID(group, 1)
	case err != nil:
		return nil, false, err
	case signal.Follows(&last.Case, now()):
		n, _ := strconv.Atoi(strings.TrimPrefix(last.ID, group+"-")) // 0 for an id that was filed by hand
		id = store.EpisodeID(group, n+1)
	case signal.Firing:
		return d.settings.Load().receipt(who, last), false, nil
	default:
		id = last.ID
	}
	return d.change(ctx, who, id, func(dr *draft) error { return dr.signal(signal) })
}

func (dr *draft) signal(signal dispatch.Signal) error {
	r := dr.record
	if r.Number == 0 {
		signal.Ticket.Created, r.Episode.Began = dr.now, signal.Oldest
		if err := dr.merge(dispatch.Report{Ticket: signal.Ticket}); err != nil || signal.Firing {
			return err
		}
	} else if signal.Firing {
		return dispatch.ErrAlready
	}
	if dr.forgotten.Has(signal.Resolver) {
		signal.Resolver = ""
	}
	dr.event.Kind, dr.event.Expert, dr.decide = "cleared", signal.Resolver, false
	return dr.Clear(&r.Case, signal, dr.now)
}
