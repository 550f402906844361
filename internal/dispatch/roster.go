package dispatch

import "time"

// Roster says what the history cannot: who belongs where, and who is there now.
// An expert who is not on it is always available.
type Roster struct {
	Teams  []Team   `json:"teams,omitempty"`
	People []Person `json:"people,omitempty"`
}

// Team is a group of experts, which can be given a ticket itself.
type Team struct {
	Name    string   `json:"name" required:"false"`
	Members []string `json:"members,omitempty"`
	// Confidential keeps the team's tickets from callers who are not cleared for it.
	Confidential bool `json:"confidential,omitempty"`
	// Former says when members left a confidential team. Their earlier tickets stay confidential.
	Former map[string]time.Time `json:"former,omitempty"`
	// Rota is the text of an iCalendar file whose events name who is on call.
	Rota string `json:"rota,omitempty"`
	// TimeZone is for the rota's times that have none. The default is UTC.
	TimeZone string `json:"time_zone,omitempty"`
}

// Person is what the roster says of one expert.
type Person struct {
	Name    string   `json:"name" required:"false"`
	Aliases []string `json:"aliases,omitempty"`
	Left    bool     `json:"left,omitempty"`
	// TimeZone is for Shifts and Absences. The default is UTC.
	TimeZone string    `json:"time_zone,omitempty"`
	Shifts   []Shift   `json:"shifts,omitempty"`
	Absences []Absence `json:"absences,omitempty"`
	// MaxOpen caps their open tickets. Zero means no cap.
	MaxOpen int `json:"max_open,omitempty"`
	// Like and Skills place a newcomer, until the model has seen them resolve enough.
	Like   string   `json:"like,omitempty"`
	Skills []string `json:"skills,omitempty"`
}

// Shift is a weekly span of work, such as mon and tue from 09:00 to 17:00.
// One that ends at or before its start runs past midnight. No days means every day.
type Shift struct {
	Days []string `json:"days,omitempty"`
	From string   `json:"from"`
	To   string   `json:"to"`
}

// Absence runs between two dates, both included, or between two RFC 3339 times.
type Absence struct {
	From string `json:"from"`
	To   string `json:"to"`
}
