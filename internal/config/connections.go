package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/remote"
	"github.com/firsthop/firsthop/internal/secret"
	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/ticket"
)

// Connections are the links to trackers, monitors and chats, by name. docs/connections.md describes each key.
type Connections map[string]Connection

// Connection holds the keys of all kinds. Each kind takes some of them.
type Connection struct {
	// Kind may be left out where it is the connection's name.
	Kind string `json:"kind"`
	// Secret signs webhooks, whichever way they go.
	Secret    secret.Source `json:"secret"`
	AllowHTTP bool          `json:"allow_http"`

	URL         string                   `json:"url"`
	Site        string                   `json:"site"`
	User        string                   `json:"user"`
	ClientID    string                   `json:"client_id"`
	Token       secret.Source            `json:"token"`
	Projects    []string                 `json:"projects"`
	Repository  string                   `json:"repository"`
	Table       string                   `json:"table"`
	Filter      string                   `json:"filter"`
	SkipHistory bool                     `json:"skip_history"`
	Restricted  bool                     `json:"restricted"`
	Expert      tracker.Kind             `json:"expert"`
	Statuses    map[string]ticket.Status `json:"statuses"`
	Columns     map[string]string        `json:"columns"`
	Inbox       []string                 `json:"inbox"`
	Prefix      string                   `json:"prefix"`
	Every       dispatch.Duration        `json:"every"`
	Assign      bool                     `json:"assign"`
	Note        bool                     `json:"note"`

	TimestampHeader string `json:"timestamp_header"`

	WebhookURL  secret.Source     `json:"webhook_url"`
	Teams       []string          `json:"teams"`
	Mentions    map[string]string `json:"mentions"`
	Suggestions bool              `json:"suggestions"`
}

// kinds lists the keys that each kind needs, and then those that it may have.
func kinds() map[string][2]string {
	const anyTracker, anyChat = " allow_http statuses inbox prefix every assign note", " allow_http teams suggestions"
	return map[string][2]string{
		"servicenow":   {"url token", "user client_id table filter skip_history expert columns" + anyTracker},
		"jira":         {"url user token projects", "site filter restricted secret" + anyTracker},
		"jira-dc":      {"url token projects", "user filter restricted secret" + anyTracker},
		"github":       {"url token repository", "secret" + anyTracker},
		"alertmanager": {},
		"grafana":      {"", "secret timestamp_header"},
		"pagerduty":    {"secret", ""},
		"zabbix":       {},
		"slack":        {"webhook_url", "mentions" + anyChat},
		"teams":        {"webhook_url", "mentions" + anyChat},
		"webhook":      {"webhook_url secret", anyChat},
	}
}

// Hints says how the tracker's records are read.
func (c *Connection) Hints() tracker.Hints {
	return tracker.Hints{Columns: c.Columns, Statuses: c.Statuses}
}

func (c *Config) checkConnections() error {
	numbered := map[string]string{} // the connections whose ids could meet
	for _, name := range slices.Sorted(maps.Keys(c.Connections)) {
		connection := c.Connections[name]
		connection.Kind = cmp.Or(connection.Kind, name)
		if !matches(`[a-z0-9][a-z0-9-]{0,39}`, name) {
			return fmt.Errorf("connections: a name takes up to 40 small letters, digits and dashes, unlike %q", name)
		}
		if err := cmp.Or(connection.checkKeys(), connection.checkValues()); err != nil {
			return fmt.Errorf("connection %s: %w", name, err)
		}
		for _, series := range connection.series() {
			if other := numbered[series]; other != "" && other != name {
				return fmt.Errorf("connections %s and %s may give two tickets one id; give one of them a prefix", other, name)
			}
			numbered[series] = name
		}
	}
	return nil
}

// series names the runs of ids that a tracker's tickets come from.
func (c *Connection) series() (all []string) {
	for _, project := range c.Projects {
		all = append(all, c.Prefix+" project "+strings.ToUpper(project))
	}
	if c.URL != "" && len(all) == 0 {
		all = append(all, c.Prefix+" "+c.Kind+" "+strings.TrimPrefix(c.Table, "incident"))
	}
	return all
}

func (c *Connection) checkKeys() error {
	keys, known := kinds()[c.Kind]
	if !known {
		return fmt.Errorf("kind must be one of %s", strings.Join(slices.Sorted(maps.Keys(kinds())), ", "))
	}
	needed, allowed := strings.Fields(keys[0]), strings.Fields("kind "+keys[0]+" "+keys[1])
	for field, value := range reflect.ValueOf(*c).Fields() {
		switch key := field.Tag.Get("json"); {
		case slices.Contains(needed, key) && (value.IsZero() || value.Kind() == reflect.Slice && value.Len() == 0):
			return fmt.Errorf("%s is missing", key)
		case !slices.Contains(allowed, key) && !value.IsZero():
			return fmt.Errorf("kind %s takes no %s", c.Kind, key)
		}
	}
	return nil
}

func (c *Connection) checkValues() error {
	for _, address := range []string{c.URL, c.Site} {
		if err := remote.CheckAddress(address, c.AllowHTTP); address != "" && (err != nil || strings.ContainsAny(address, "?#")) {
			return cmp.Or(err, remote.ErrAddress)
		}
	}
	switch {
	case c.Note && !c.Assign:
		return errors.New("a note comes with an assignment, so note needs assign")
	case c.User != "" && c.ClientID != "":
		return errors.New("give user or client_id, not both")
	case c.TimestampHeader != "" && !c.Secret.IsSet():
		return errors.New("timestamp_header needs secret")
	case c.Expert != "" && c.Expert != tracker.Person && c.Expert != tracker.Group:
		return errors.New("expert must be person or group")
	case c.Every != 0 && c.Every < dispatch.Duration(100*time.Millisecond):
		return errors.New("every must be at least 100ms")
	case !matches(`([\w.-]+/[\w.-]+)?`, c.Repository):
		return errors.New("repository must be OWNER/NAME")
	case !matches(`\w*`, c.Table) || slices.ContainsFunc(c.Projects, func(key string) bool { return !matches(`\w+`, key) }):
		return errors.New("a table's name or a project's key has only letters, digits and _")
	case !matches(`[\w.-]{0,40}`, c.Prefix):
		return errors.New("prefix takes up to 40 letters, digits, dots and dashes")
	case matches(`(?s).*(\^NQ|ORDERBY|(?i:order\s+by)).*`, c.Filter):
		return errors.New("filter cannot order the tickets, or start a new query with ^NQ")
	case slices.ContainsFunc(slices.Collect(maps.Values(c.Mentions)), func(id string) bool { return !matches(`[\w.@+'-]+`, id) }):
		return errors.New("mentions maps an expert to a member's id or, in Teams, their address")
	}
	return c.Hints().Check()
}

func matches(pattern, text string) bool {
	return regexp.MustCompile("^(?:" + pattern + ")$").MatchString(text)
}
