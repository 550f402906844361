package tracker

import (
	"context"
	"errors"
	"time"
)

// PageSize is the number of issues that a client asks for at once.
const PageSize = 100

// ErrNoAccount says that the tracker has nobody, or more than one, to assign under a name.
var ErrNoAccount = errors.New("the tracker has no single assignable account by the expert's name; give their login as an alias in the roster")

// Client is a live tracker. Its methods are safe to call concurrently.
type Client interface {
	// Now is the time by the tracker's own clock.
	Now(ctx context.Context) (time.Time, error)
	// List gives one page of the issues that a query asks for. They come in an order that changes
	// cannot upset, so a listing can be taken up again at any page, at any time.
	List(ctx context.Context, query Query) (Page, error)
	// Read gives one issue as it is now.
	Read(ctx context.Context, id string) (*Issue, error)
	// Find gives the account under which an issue can be assigned to an expert, or [ErrNoAccount].
	Find(ctx context.Context, id, expert string) (account string, err error)
	// Assign gives an issue to an account, or to nobody for "". The tracker may drop it without a word.
	Assign(ctx context.Context, issue *Issue, account string) error
	// Note adds plain text, for agents only where the tracker can tell them from customers.
	Note(ctx context.Context, issue *Issue, text string) error
	// Check tests the credentials, and then the rights. It changes nothing.
	Check(ctx context.Context, need Rights) []Finding
	// Link is the address of an issue's page.
	Link(id string) string
}

// Query asks for the issues that have changed since a moment, or for all if that is zero.
type Query struct {
	Since time.Time
	// Cursor is the Next of the page before.
	Cursor string
	// Known maps ids to the time of update at which the caller has them. Such issues are left out.
	Known map[string]time.Time
}

// Has reports whether the caller already has an issue as it was at a time.
func (q Query) Has(id string, updated time.Time) bool {
	known, found := q.Known[id]
	return found && known.Equal(updated)
}

// Page is part of a listing. It may be empty although more follow.
type Page struct {
	Issues []*Issue
	// Next is empty on the last page.
	Next string
}

// Rights are those that a connection needs beyond reading.
type Rights struct{ Assign, Note bool }

// Finding is the result of one test of a connection.
type Finding struct {
	// Test says what was tried, such as "read issues".
	Test string
	// Err is nil if it works. Mend then says nothing, or what could not be tried.
	Err  error
	Mend string
}

// Tried makes a finding, with advice for the case that it failed.
func Tried(test string, err error, mend string) Finding {
	if err == nil {
		mend = ""
	}
	return Finding{test, err, mend}
}
