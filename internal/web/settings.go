package web

import (
	"cmp"
	"maps"
	"slices"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
)

func (c *Console) settingsRoutes() {
	c.route("GET /settings", desk.ToView, (*visit).settings)
	c.route("POST /settings", desk.ToAdminister, (*visit).saveSettings)
	c.route("POST /settings/pause", desk.ToDispatch, func(v *visit) error {
		return v.done(v.desk.Pause(v.ctx, v.who), v.back(), "Dispatching is paused")
	})
	c.route("POST /settings/mode", desk.ToAdminister, func(v *visit) error {
		return v.done(v.desk.SetPolicy(v.ctx, v.who, map[string]any{"mode": v.field("mode")}), v.back(), "The mode is %s", v.field("mode"))
	})
	c.route("GET /settings/rules", desk.ToView, (*visit).rules)
	c.route("POST /settings/rules", desk.ToDispatch, (*visit).saveRule)
	c.route("POST /settings/rules/delete", desk.ToDispatch, func(v *visit) error {
		return v.done(v.desk.DeleteRule(v.ctx, v.who, v.exact("name")), "/settings/rules", "Rule %s deleted", v.exact("name"))
	})
	c.route("GET /settings/tokens", desk.ToAdminister, func(v *visit) error { return v.tokens(tokensPage{}) })
	c.route("POST /settings/tokens", desk.ToAdminister, (*visit).createToken)
	c.route("POST /settings/tokens/revoke", desk.ToAdminister, func(v *visit) error {
		return v.done(v.desk.RevokeToken(v.ctx, v.who, v.exact("name")), v.back(), "Token %s revoked", v.exact("name"))
	})
	c.route("POST /settings/sessions/end", desk.ToAdminister, func(v *visit) error {
		return v.done(v.desk.SignOutAll(v.ctx, v.who), "/signin", "Everyone is signed out")
	})
	c.route("GET /settings/connections", desk.ToAdminister, (*visit).connections)
	c.route("GET /settings/audit", desk.ToAdminister, func(v *visit) error {
		log, err := v.desk.AuditLog(v.ctx, v.who, desk.Page{Cursor: v.field("cursor")})
		if err != nil {
			return err
		}
		return v.show("audit", "Audit log", log)
	})
}

type settingsPage struct {
	dispatch.Policy
	// Teams has the mode of every team, which is empty for one that follows the desk.
	Teams        map[string]dispatch.Mode
	TimeoutShown string
}

func (v *visit) settings() error {
	policy, err := v.desk.Policy(v.who)
	roster, errRoster := v.desk.Roster(v.who)
	timeout, errTimeout := policy.Timeout.MarshalText()
	if err = cmp.Or(err, errRoster, errTimeout); err != nil {
		return err
	}
	page := settingsPage{policy, map[string]dispatch.Mode{}, string(timeout)}
	for _, team := range roster.Teams {
		page.Teams[team.Name] = ""
	}
	for name, mode := range policy.TeamModes {
		page.Teams[cmp.Or(findTeam(roster, name), &dispatch.Team{Name: name}).Name] = mode
	}
	return v.show("settings", "Settings", page)
}

func (v *visit) saveSettings() error {
	hops, err := v.number("hops", "The hop limit")
	if err != nil {
		return err
	}
	modes := map[string]string{}
	for _, pair := range v.pairs("team", "team-mode") {
		if pair[1] != "" {
			modes[pair[0]] = pair[1]
		}
	}
	err = v.desk.SetPolicy(v.ctx, v.who, map[string]any{
		"team_modes": modes, "go_on": v.checked("go-on"), "max_hops": hops, "fallback": v.field("fallback"), "timeout": cmp.Or(v.field("timeout"), "0"),
	})
	return v.done(err, v.back(), "Settings saved")
}

type rulesPage struct {
	Rules []dispatch.Rule
	// Edited is the rule in the form. Its Fields and Exclude end with an empty row.
	Edited dispatch.Rule
	Fields []choice
}

func ruleNamed(rules []dispatch.Rule, name string) int {
	return slices.IndexFunc(rules, func(r dispatch.Rule) bool { return dispatch.Key(r.Name) == dispatch.Key(name) })
}

func (v *visit) rules() error {
	rules, err := v.desk.Rules(v.who)
	if err != nil {
		return err
	}
	page := rulesPage{Rules: rules}
	if i := ruleNamed(rules, v.field("edit")); i >= 0 {
		page.Edited = rules[i]
	}
	for _, name := range slices.Sorted(maps.Keys(page.Edited.Fields)) {
		page.Fields = append(page.Fields, choice{page.Edited.Fields[name], name})
	}
	page.Fields, page.Edited.Exclude = append(page.Fields, choice{}), append(slices.Clip(page.Edited.Exclude), "")
	return v.show("rules", "Rules", page)
}

func (v *visit) saveRule() error {
	rules, err := v.desk.Rules(v.who)
	names, errNames := v.knownExperts(append([]string{v.field("pin")}, v.list("exclude", "\n")...)...)
	if err = cmp.Or(err, errNames); err != nil {
		return err
	}
	rule := dispatch.Rule{Name: v.field("name"), Type: v.field("type"), Words: v.list("words", ","), Fields: map[string]string{}, Pin: names[0], Exclude: names[1:]}
	if v.checked("new") && ruleNamed(rules, rule.Name) >= 0 {
		return mistake("There is already a rule of that name. Edit it, or choose another name.")
	}
	for _, pair := range v.pairs("field", "value") {
		if pair[0] == "" {
			return mistake("Name the field that must be “%.100s”.", pair[1])
		}
		rule.Fields[pair[0]] = pair[1]
	}
	return v.done(v.desk.SetRule(v.ctx, v.who, rule), "/settings/rules", "Rule %s saved", rule.Name)
}

type tokensPage struct {
	Tokens       []desk.Token
	Confidential []dispatch.Team
	// Secret is that of the token Created just now.
	Created, Secret string
}

func (v *visit) tokens(page tokensPage) error {
	roster, err := v.desk.Roster(v.who)
	if err == nil {
		page.Tokens, err = v.desk.Tokens(v.who)
	}
	if err != nil {
		return err
	}
	page.Confidential = slices.DeleteFunc(roster.Teams, func(t dispatch.Team) bool { return !t.Confidential })
	return v.show("tokens", "Tokens", page)
}

// createToken answers with the page itself, so that the secret is in no address or cookie.
func (v *visit) createToken() error {
	holder := desk.Caller{Name: v.field("name"), Role: desk.Role(v.field("role")), Teams: v.r.Form["team"]}
	secret, err := v.desk.CreateToken(v.ctx, v.who, holder)
	if err != nil {
		return err
	}
	return v.tokens(tokensPage{Created: holder.Name, Secret: secret})
}
