package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/config"
	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/output"
)

const rosterExample = `  teams:
    - {name: Network, members: [ana, bo, noor]}
    - {name: HR, members: [hana], confidential: true}
  people:
    - name: ana
      aliases: [ana.lopez@example.org]
      time_zone: Europe/Paris
      shifts: [{days: [mon, tue, wed], from: "09:00", to: "17:30"}]
      absences: [{from: 2027-08-02, to: 2027-08-20}]
      max_open: 12
    - {name: cy, left: true}
    - {name: noor, like: ana, skills: [kafka]}   # a newcomer
`

func newRosterCommand() *cobra.Command {
	var flags deskFlags
	set := flags.command("set FILE", "Replace the roster with a YAML file, or - for standard input", runRosterSet)
	set.Long = set.Short + ".\nSpell names as the history does. Whoever is not on the roster is always available. For example:\n\n" + rosterExample
	set.Example = "  firsthop roster show > roster.yaml   # then edit it\n  firsthop roster set roster.yaml"
	rota := flags.command("rota TEAM FILE", "Set who is on call for a team, from an iCalendar file", runRota)
	rota.Example = "  firsthop roster rota Network oncall.ics"
	cmd := group("roster", "Show or set a desk's teams, people and rotas", set, rota,
		flags.command("show", "Print the roster as YAML", runRosterShow),
		flags.command("no-rota TEAM", "Take a team's rota away", func(cmd *cobra.Command, d *desk.Desk, args []string) error {
			return d.DeleteRota(cmd.Context(), operator, args[0])
		}))
	flags.register(cmd)
	return cmd
}

func runRosterShow(cmd *cobra.Command, d *desk.Desk, _ []string) error {
	roster, err := d.Roster(operator)
	if err != nil {
		return err
	}
	if len(roster.Teams)+len(roster.People) == 0 {
		cmd.PrintErrln(`The roster is empty. "firsthop roster set --help" has an example.`)
	}
	return printYAML(cmd, roster)
}

func runRosterSet(cmd *cobra.Command, d *desk.Desk, args []string) error {
	var roster dispatch.Roster
	if err := readYAML(cmd, args[0], &roster); err != nil {
		return err
	}
	if err := d.SetRoster(cmd.Context(), operator, roster); err != nil {
		return err
	}
	cmd.PrintErrf("The roster is set (teams: %d, people with details: %d).\n", len(roster.Teams), len(roster.People))
	return noteStrangers(cmd, d)
}

// noteStrangers names those on the roster whom the model does not know. If such a name is misspelt,
// the shifts and absences under it hold nobody back.
func noteStrangers(cmd *cobra.Command, d *desk.Desk) error {
	if err := d.LoadModel(cmd.Context()); err != nil || !d.Ready() {
		return err
	}
	experts, err := d.Experts(cmd.Context(), operator)
	known, directory := map[string]bool{}, d.Directory()
	for _, e := range experts {
		known[dispatch.Key(e.Name)] = e.Tickets > 0
	}
	isKnown := func(name string) bool { return known[dispatch.Key(name)] }
	var strangers []string
	for _, e := range experts {
		listed := len(e.Teams) > 0 || slices.ContainsFunc(directory.Roster.People, func(p dispatch.Person) bool { return p.Name == e.Name })
		explained := e.Roster.Left || e.Roster.Like != "" || len(e.Roster.Skills) > 0
		if listed && !explained && !isKnown(e.Name) && !slices.ContainsFunc(e.Teams, isKnown) { // a history may name only groups
			strangers = append(strangers, e.Name)
		}
	}
	if len(strangers) > 0 {
		cmd.PrintErrf("Note: the history has no ticket resolved by %s. Check the spelling, or give a newcomer \"like\" or \"skills\".\n",
			output.Excerpt(strings.Join(strangers, ", "), 200))
	}
	return err
}

func runRota(cmd *cobra.Command, d *desk.Desk, args []string) error {
	var calendar []byte
	err := withFile(cmd, args[1], func(file io.Reader) (err error) { calendar, err = config.ReadAll(file); return err })
	if err != nil {
		return err
	}
	return d.SetRota(cmd.Context(), operator, args[0], string(calendar))
}
