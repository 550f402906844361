package desk

import (
	"context"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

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
