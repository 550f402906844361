package desk

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Policy returns how the desk dispatches.
func (d *Desk) Policy(who Caller) (dispatch.Policy, error) {
	if err := who.Check(ToView); err != nil {
		return dispatch.Policy{}, err
	}
	return clone(d.settings.Load().Policy)
}

// SetPolicy replaces some of the policy's settings, which go by their JSON names. Nil stands for the default.
func (d *Desk) SetPolicy(ctx context.Context, who Caller, changes map[string]any) error {
	return d.setPolicy(ctx, who, ToAdminister, changes)
}

// Pause stops all dispatching. A dispatcher may pause; only an administrator can go on.
func (d *Desk) Pause(ctx context.Context, who Caller) error {
	return d.setPolicy(ctx, who, ToDispatch, map[string]any{"mode": dispatch.ModePaused})
}

func (d *Desk) setPolicy(ctx context.Context, who Caller, right Right, changes map[string]any) error {
	var event store.Event
	return d.editSettings(ctx, who, right, &event, func(old *settings, next *storedSettings) error {
		if err := d.changePolicy(ctx, next, changes, &event); err != nil {
			return err
		}
		return d.checkTeamModes(ctx, old, next.Policy)
	})
}

// Configure applies the policy settings that have changed in a configuration file since it was last
// applied; one that was taken out returns to its default. So of an edit to the file and a change
// through the API, the later holds, and a restart does not undo a pause.
func (d *Desk) Configure(ctx context.Context, file map[string]any) error {
	var event store.Event
	return d.editSettings(ctx, Operator("configuration"), ToAdminister, &event, func(old *settings, next *storedSettings) error {
		changes := map[string]any{}
		for name := range old.stored.Configured {
			changes[name] = nil
		}
		next.Configured = map[string]string{}
		for name, value := range file {
			changes[name], next.Configured[name] = value, hashOf(fmt.Sprint(value))
			if next.Configured[name] == old.stored.Configured[name] {
				delete(changes, name)
			}
		}
		if len(changes) == 0 {
			return dispatch.ErrAlready
		}
		err := d.changePolicy(ctx, next, changes, &event)
		if unknown := d.checkTeamModes(ctx, old, next.Policy); unknown != nil { // the file may come before the roster
			d.log.Warn("a team's mode has no effect yet", "error", unknown)
		}
		return err
	})
}

func (d *Desk) changePolicy(ctx context.Context, s *storedSettings, changes map[string]any, event *store.Event) error {
	policy, err := s.Policy.With(changes)
	if err != nil {
		return err
	}
	if policy.Precision != s.Policy.Precision { // what was measured was for another target
		head, err := d.store.Read(ctx).Head()
		if err != nil {
			return err
		}
		s.Guard = guard{Since: head.Place}
	}
	note, err := json.Marshal(changes)
	s.Policy, event.Kind, event.Note = policy, "policy changed", string(note)
	return err
}

// checkTeamModes refuses a new mode for a name that is neither on the roster nor in the history:
// a misspelt pause would pause nothing.
func (d *Desk) checkTeamModes(ctx context.Context, old *settings, next dispatch.Policy) error {
	for team := range next.TeamModes {
		if old.Policy.TeamModes[team] != "" || len(old.TeamsOf(team)) > 0 {
			continue
		}
		if resolved, err := d.store.Read(ctx).ResolvedCount(old.Spellings(team), 1); err != nil || resolved == 0 {
			return cmp.Or(err, invalid("there is no team %q on the roster or in the history", team))
		}
	}
	return nil
}
