package desk

import (
	"cmp"
	"context"
	"encoding/json"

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

// SetPolicy replaces some of the policy's settings, which go by their JSON names.
func (d *Desk) SetPolicy(ctx context.Context, who Caller, changes map[string]any) error {
	return d.setPolicy(ctx, who, ToAdminister, changes, "")
}

// Pause stops all dispatching. A dispatcher may pause; only an administrator can go on.
func (d *Desk) Pause(ctx context.Context, who Caller) error {
	return d.setPolicy(ctx, who, ToDispatch, map[string]any{"mode": dispatch.ModePaused}, "")
}

// Configure applies the settings of a configuration file, unless they are those that it gave last
// time. So of an edit to the file and a change through the API, the later one holds.
func (d *Desk) Configure(ctx context.Context, changes map[string]any) error {
	text, err := json.Marshal(changes)
	if err != nil || len(changes) == 0 {
		return err
	}
	return d.setPolicy(ctx, Operator("configuration"), ToAdminister, changes, hashOf(string(text)))
}

func (d *Desk) setPolicy(ctx context.Context, who Caller, right Right, changes map[string]any, configured string) error {
	note, err := json.Marshal(changes)
	if err != nil {
		return err
	}
	event := store.Event{Kind: "policy changed", Note: string(note)}
	return d.editSettings(ctx, who, right, &event, func(old *settings, next *storedSettings) (err error) {
		if configured != "" {
			if next.Configured == configured {
				return dispatch.ErrAlready
			}
			next.Configured = configured
		}
		if next.Policy, err = next.Policy.With(changes); err != nil {
			return err
		}
		if err := d.checkTeamModes(ctx, old, next.Policy); configured != "" && err != nil {
			d.log.Warn("a team's mode has no effect yet", "error", err) // the file may come before the roster
		} else if err != nil {
			return err
		}
		if next.Policy.Precision == old.Policy.Precision {
			return nil
		}
		head, err := d.store.Read(ctx).Head()
		next.Guard = guard{Since: head.Place} // what was measured was for another target
		return err
	})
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
