package desk

import (
	"slices"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Role is what a caller is there to do.
type Role string

// The roles.
const (
	Viewer     Role = "viewer"
	Intake     Role = "intake"
	Dispatcher Role = "dispatcher"
	Admin      Role = "admin"
)

// Right is the roles that may do one kind of thing.
type Right []Role

// The rights.
var (
	ToRank       = Right{Viewer, Intake, Dispatcher, Admin}
	ToView       = Right{Viewer, Dispatcher, Admin}
	ToFile       = Right{Intake, Dispatcher, Admin}
	ToDispatch   = Right{Dispatcher, Admin}
	ToAdminister = Right{Admin}
)

// Caller is who asks. The zero value may do nothing.
type Caller struct {
	Name string `json:"name"`
	Role Role   `json:"role" enum:"viewer,intake,dispatcher,admin"`
	// Teams names the confidential teams that they are cleared for. An admin is cleared for all.
	Teams []string `json:"teams,omitempty"`
}

// Operator is the caller for code that holds the database anyway: a command, or a part of the service.
func Operator(name string) Caller { return Caller{Name: name, Role: Admin} }

// service is the desk acting by itself.
var service = Caller{Name: "firsthop", Role: Admin}

// Check gives [ErrForbidden] unless the caller has the right.
func (c Caller) Check(right Right) error {
	if !slices.Contains(right, c.Role) {
		return dispatch.Refusal(ErrForbidden, "this takes one of the roles %v", right)
	}
	return nil
}

func (c Caller) cleared(secretTeams []string) bool {
	return c.Role == Admin || !slices.ContainsFunc(secretTeams, func(team string) bool {
		return !slices.ContainsFunc(c.Teams, func(own string) bool { return dispatch.Key(own) == dispatch.Key(team) })
	})
}

// sees reports whether a ticket is not confidential to the caller.
func (s *settings) sees(who Caller, r *store.Record) bool { return who.cleared(s.secrets(&r.Case)) }

// secrets also knows the teams that a ticket may yet turn out to belong to, and those of someone
// who is forgotten, but not yet erased.
func (s *settings) secrets(c *dispatch.Case) []string {
	return slices.Concat(s.Secrets(c), s.PossibleSecrets(c), s.forgotten.Teams(c.Owner()))
}

// reaches reports whether a ticket exists for the caller. Intake reaches only what it filed itself.
func (s *settings) reaches(who Caller, r *store.Record) bool {
	if who.Role == Intake {
		return r.Source == who.Name
	}
	return s.sees(who, r)
}

// receipt is what the caller may know of a ticket that they have just filed or changed.
func (s *settings) receipt(who Caller, r *store.Record) *store.Record {
	if who.Check(ToView) == nil && s.sees(who, r) {
		return r
	}
	receipt := &store.Record{ID: r.ID, Status: r.Status, Stage: r.Stage}
	if s.reaches(who, r) && s.sees(who, r) {
		receipt.Expert, receipt.Decision = r.Expert, r.Decision
	}
	return receipt
}
