package trackertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

// row has a record's stored values. Under "hidden" it says that access rules hide it.
type row = map[string]string

func (s *Server) serviceNow() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/now/table/{table}", s.serviceNowQuery)
	mux.HandleFunc("PATCH /api/now/table/incident/{id}", s.withIssue(s.serviceNowWrite))
	failure := func(w http.ResponseWriter) {
		send(w, http.StatusUnauthorized, object{"error": object{"message": "User Not Authenticated", "detail": "Required to provide Auth information"}, "status": "failure"})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.faults.Revoked:
			failure(w)
		case r.URL.Path == "/oauth_token.do" && r.PostFormValue("client_secret") == Token && r.PostFormValue("grant_type") == "client_credentials":
			s.oauth = s.requests
			send(w, http.StatusOK, object{"access_token": fmt.Sprint("access-", s.oauth), "token_type": "Bearer", "expires_in": 1799})
		case r.Header.Get("X-Sn-Apikey") == Token || s.accepts(r.Header.Get("Authorization")):
			mux.ServeHTTP(w, r)
		default:
			failure(w)
		}
	})
}

// accepts lets an access token expire long before it was said to.
func (s *Server) accepts(authorization string) bool {
	issued, err := strconv.Atoi(strings.TrimPrefix(authorization, "Bearer access-"))
	return err == nil && issued <= s.oauth && s.requests-issued < 15
}

func (s *Server) serviceNowWrite(w http.ResponseWriter, r *http.Request, i *issue) {
	var body row
	_ = json.NewDecoder(r.Body).Decode(&body) // it changes nothing then
	for field, value := range body {
		switch field {
		case "assigned_to", "assignment_group":
			s.write(i, entry{kind: assigned, to: s.people[value]})
		case "work_notes", "comments":
			s.write(i, entry{kind: commented, text: value, public: field == "comments"})
		}
	}
	send(w, http.StatusOK, object{"result": object{"sys_id": r.PathValue("id")}})
}

// serviceNowField says whether someone is a person or, if their name is in capitals, a group.
func serviceNowField(names ...string) string {
	if name := cmp.Or(names...); name != "" && name == strings.ToUpper(name) {
		return "assignment_group"
	}
	return "assigned_to"
}

func login(name string) string { return "u." + name }

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.DateTime)
}

func (s *Server) incident(i *issue) row {
	if i.row == nil {
		i.row = row{
			"sys_id": fmt.Sprintf("%032d", i.number), "number": s.id(i), "short_description": i.Title, "description": i.Description, "category": i.Type,
			"caller_id": s.idOf(i.Reporter), "assigned_to": "", "assignment_group": "", "resolved_by": s.idOf(i.Resolver), "closed_by": s.idOf("dispatcher"),
			"opened_at": stamp(i.Created), "resolved_at": stamp(i.Resolved), "sys_updated_on": stamp(i.updated), "close_notes": i.Resolution, "work_notes": "",
			"state": map[ticket.Status]string{ticket.Open: "1", ticket.Closed: "6", ticket.Cancelled: "8"}[i.Status], "hidden": map[bool]string{true: "yes"}[i.ghost],
		}
		i.row[serviceNowField(i.holder)] = s.idOf(i.holder)
	}
	return i.row
}

// serviceNowTable gives at least the rows that a query could match.
func (s *Server) serviceNowTable(table, query string) (rows []row) {
	switch table {
	case "incident":
		for _, i := range s.issues {
			if !i.deleted {
				rows = append(rows, s.incident(i))
			}
		}
	case "sys_user", "sys_user_group":
		for _, id := range slices.Sorted(maps.Keys(s.people)) {
			if name := s.people[id]; (serviceNowField(name) == "assigned_to") == (table == "sys_user") {
				rows = append(rows, row{"sys_id": id, "name": name, "user_name": login(name), "email": "", "active": "true"})
			}
		}
	default:
		for _, i := range s.issues {
			if key := s.incident(i)["sys_id"]; len(i.log) > 0 && (!strings.Contains(query, "IN0") || strings.Contains(query, key[20:])) {
				rows = append(rows, s.serviceNowHistory(table, key, i)...)
			}
		}
	}
	return rows
}

func (s *Server) serviceNowHistory(table, key string, i *issue) (rows []row) {
	for _, e := range i.log {
		r := row{"sys_created_on": stamp(e.at), "hidden": map[bool]string{true: "yes"}[s.faults.NoAudit]}
		if e.kind == commented && table == "sys_journal_field" {
			maps.Copy(r, row{"element_id": key, "element": "work_notes", "value": e.text, "sys_created_by": login(e.by)})
			rows = append(rows, r)
		} else if e.kind != commented && table == "sys_audit" {
			field := map[kind]string{assigned: serviceNowField(e.to, e.from), moved: "state"}[e.kind]
			maps.Copy(r, row{"tablename": "incident", "documentkey": key, "fieldname": field, "oldvalue": s.idOf(e.from), "newvalue": s.idOf(e.to), "user": login(e.by)})
			rows = append(rows, r)
		}
	}
	return rows
}

// serviceNowTerm drops, as ServiceNow does, a term that it does not understand.
func (s *Server) serviceNowTerm(term string) func(row) bool {
	parts := regexp.MustCompile(`^([a-z_]+)(=|>=|>|IN|RELATIVEGT@minute@ago@)(.*)$`).FindStringSubmatch(term)
	if parts == nil {
		return func(row) bool { return true }
	}
	field, operator, want := parts[1], parts[2], strings.Replace(parts[3], "javascript:gs.getUserID()", s.idOf(Robot), 1)
	if written, err := time.ParseInLocation(time.DateTime, want, zone); err == nil {
		want = stamp(written)
	} else if minutes, err := strconv.Atoi(want); err == nil && strings.HasPrefix(operator, "RELATIVE") {
		operator, want = ">", stamp(s.now().Add(-time.Duration(minutes)*time.Minute))
	}
	among := strings.Split(want, ",")
	return func(r row) bool {
		value, known := r[field]
		return !known || operator == "IN" && slices.Contains(among, value) || strings.HasSuffix(operator, "=") && value == want || operator[0] == '>' && value > want
	}
}

func (s *Server) serviceNowQuery(w http.ResponseWriter, r *http.Request) {
	query := r.FormValue("sysparm_query")
	rows := s.serviceNowTable(r.PathValue("table"), query)
	for clause := range strings.SplitSeq(strings.NewReplacer("^ORDERBY", "^BY", "^OR", "\n").Replace(query), "^") {
		var terms []func(row) bool
		for term := range strings.SplitSeq(clause, "\n") {
			terms = append(terms, s.serviceNowTerm(term))
		}
		rows = slices.DeleteFunc(rows, func(r row) bool {
			return !slices.ContainsFunc(terms, func(holds func(row) bool) bool { return holds(r) })
		})
	}
	result := []object{}
	for _, stored := range window(rows, number(r, "sysparm_offset", 0), number(r, "sysparm_limit", 10_000)) {
		if stored["hidden"] == "" {
			result = append(result, s.serviceNowRecord(r, stored))
		}
	}
	w.Header().Set("X-Total-Count", strconv.Itoa(len(rows)))
	send(w, http.StatusOK, object{"result": result})
}

// serviceNowRecord displays times in the account's zone, with the day first.
func (s *Server) serviceNowRecord(r *http.Request, stored row) object {
	record, fields := object{}, r.FormValue("sysparm_fields")
	for field, value := range stored {
		if field == "hidden" || fields != "" && !slices.Contains(strings.Split(fields, ","), field) {
			continue
		}
		shown := cmp.Or(s.people[value], value)
		if at, err := time.Parse(time.DateTime, value); err == nil && field != "description" {
			shown = at.In(zone).Format("02-01-2006 15:04:05")
		} else if field == "state" {
			shown = map[string]string{"1": "New", "6": "Resolved", "8": "Canceled"}[value]
		}
		if record[field] = value; r.FormValue("sysparm_display_value") == "all" {
			record[field] = object{"display_value": shown, "value": value}
		}
	}
	return record
}
