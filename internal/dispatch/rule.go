package dispatch

import (
	"slices"

	"github.com/firsthop/firsthop/ticket"
)

// Rule pins or excludes experts or teams, for the tickets that meet all its conditions.
type Rule struct {
	Name   string            `json:"name"`
	Type   string            `json:"type,omitempty"`
	Fields map[string]string `json:"fields,omitempty"`
	// Words is met if the title or description holds any of these words or phrases.
	Words []string `json:"words,omitempty"`

	Pin     string   `json:"pin,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

func checkRules(rules []Rule) error {
	for i, rule := range rules {
		if err := CheckName("a rule's name", rule.Name); err != nil {
			return err
		}
		switch {
		case slices.ContainsFunc(rules[:i], func(r Rule) bool { return same(r.Name, rule.Name) }):
			return invalid("two rules are named %q", rule.Name)
		case rule.Type == "" && len(rule.Fields) == 0 && len(rule.Words) == 0:
			return invalid("rule %q needs a type, fields or words to match", rule.Name)
		case rule.Pin == "" && len(rule.Exclude) == 0:
			return invalid("rule %q neither pins nor excludes anyone", rule.Name)
		case rule.Pin != "":
			if err := CheckName("a rule's pin", rule.Pin); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Rule) matches(t *ticket.Ticket, words func() wording) bool {
	for name, value := range r.Fields {
		if !same(field(t, name), value) {
			return false
		}
	}
	return (r.Type == "" || same(r.Type, t.Type)) && (len(r.Words) == 0 || slices.ContainsFunc(r.Words, words().holds))
}
