// Package dispatch turns a ranking, a roster and rules into a decision, and moves a ticket from
// state to state. It has no clock, database or model of its own.
package dispatch

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

var (
	// ErrInvalid marks input that cannot be right.
	ErrInvalid = errors.New("invalid")
	// ErrConflict marks a step that the ticket's state does not allow.
	ErrConflict = errors.New("conflict")
)

// Setup is a desk's policy, roster and rules, checked and ready for use. It is read-only.
type Setup struct {
	Policy Policy
	Rules  []Rule
	*Directory
}

// NewSetup checks its arguments. Its rotas hold for [RotaDays] from now.
func NewSetup(policy Policy, roster Roster, rules []Rule, now time.Time) (*Setup, error) {
	if err := checkSizes(roster, rules); err != nil {
		return nil, err
	}
	directory, err := newDirectory(roster, now)
	if err = errors.Join(err, policy.Check(), checkRules(rules)); err != nil {
		return nil, err
	}
	return &Setup{policy, rules, directory}, nil
}

// CheckName refuses what cannot be the id or name of something.
func CheckName(what, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return invalid("%s is empty", what)
	case len(name) > MaxName:
		return invalid("%s is longer than %d bytes", what, MaxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return invalid("%s holds a control character", what)
	}
	return nil
}

// Key is the form in which names are compared.
func Key(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

func same(a, b string) bool { return Key(a) == Key(b) }

// Refusal makes an error of a kind, such as [ErrInvalid], that reads as its reason alone.
func Refusal(kind error, format string, args ...any) error {
	return &refusalError{kind, fmt.Sprintf(format, args...)}
}

type refusalError struct {
	kind   error
	reason string
}

func (e *refusalError) Error() string { return e.reason }
func (e *refusalError) Unwrap() error { return e.kind }

func invalid(format string, args ...any) error { return Refusal(ErrInvalid, format, args...) }
