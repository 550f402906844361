package desk

import (
	"context"
	"encoding/json"
	"slices"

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
		if next.Policy, err = next.Policy.With(changes); err != nil || next.Policy.Precision == old.Policy.Precision {
			return err
		}
		head, err := d.store.Read(ctx).Head()
		next.Guard = guard{Since: head.Place} // what was measured was for another target
		return err
	})
}

// Rules returns the rules, in the order in which their pins count.
func (d *Desk) Rules(who Caller) ([]dispatch.Rule, error) {
	if err := who.Check(ToView); err != nil {
		return nil, err
	}
	return clone(append([]dispatch.Rule{}, d.settings.Load().Rules...))
}

// SetRules replaces all rules.
func (d *Desk) SetRules(ctx context.Context, who Caller, rules []dispatch.Rule) error {
	return d.editSettings(ctx, who, ToDispatch, &store.Event{Kind: "rules replaced"}, func(_ *settings, next *storedSettings) error {
		next.Rules = rules
		return nil
	})
}

// SetRule adds a rule at the end, or replaces the one of its name.
func (d *Desk) SetRule(ctx context.Context, who Caller, rule dispatch.Rule) error {
	return d.editSettings(ctx, who, ToDispatch, &store.Event{Kind: "rule set", Note: rule.Name}, func(_ *settings, next *storedSettings) error {
		next.Rules = put(next.Rules, rule, ruleName)
		return nil
	})
}

// DeleteRule deletes a rule.
func (d *Desk) DeleteRule(ctx context.Context, who Caller, name string) error {
	return d.editSettings(ctx, who, ToDispatch, &store.Event{Kind: "rule deleted", Note: name}, func(_ *settings, next *storedSettings) (err error) {
		next.Rules, err = remove(next.Rules, "rule", name, ruleName)
		return err
	})
}

func ruleName(r dispatch.Rule) string { return r.Name }

func indexOf[T any](list []T, name string, nameOf func(T) string) int {
	return slices.IndexFunc(list, func(item T) bool { return dispatch.Key(nameOf(item)) == dispatch.Key(name) })
}

// put replaces the item of the same name, or else appends.
func put[T any](list []T, item T, nameOf func(T) string) []T {
	if i := indexOf(list, nameOf(item), nameOf); i >= 0 {
		list[i] = item
		return list
	}
	return append(list, item)
}

func remove[T any](list []T, kind, name string, nameOf func(T) string) ([]T, error) {
	i := indexOf(list, name, nameOf)
	if i < 0 {
		return nil, notFound(kind, name)
	}
	return slices.Delete(list, i, i+1), nil
}
