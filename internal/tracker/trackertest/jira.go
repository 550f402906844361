package trackertest

import (
	"cmp"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/firsthop/firsthop/ticket"
)

func (s *Server) cloud() bool { return s.Kind == "jira" }

func (s *Server) jira() http.Handler {
	mux, base := http.NewServeMux(), map[bool]string{true: "/rest/api/3", false: "/rest/api/2"}[s.cloud()]
	on := func(method, path string, handle http.HandlerFunc) { mux.HandleFunc(method+" "+base+path, handle) }
	on("GET", "/myself", func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, s.jiraUser(Robot)) })
	on("GET", "/mypermissions", func(w http.ResponseWriter, r *http.Request) {
		writes := object{"havePermission": !s.faults.ReadOnly}
		status := map[bool]int{true: http.StatusOK, false: http.StatusNotFound}[r.FormValue("projectKey") == "OPS"]
		send(w, status, object{"permissions": object{"BROWSE_PROJECTS": object{"havePermission": true}, "ASSIGN_ISSUES": writes, "ADD_COMMENTS": writes}})
	})
	on("GET", "/user", func(w http.ResponseWriter, r *http.Request) {
		id := r.FormValue("accountId") + r.FormValue("key")
		send(w, http.StatusOK, s.jiraUser(s.people[id[max(0, len(id)-32):]]))
	})
	on("GET", "/user/assignable/search", s.jiraPeople)
	on("GET", "/issue/{id}", s.withIssue(func(w http.ResponseWriter, r *http.Request, i *issue) {
		send(w, http.StatusOK, s.jiraIssue(r, i, s.cloud()))
	}))
	on("GET", "/issue/{id}/comment", s.withIssue(func(w http.ResponseWriter, r *http.Request, i *issue) { jiraPage(w, r, "comments", s.jiraComments(i)) }))
	on("PUT", "/issue/{id}/assignee", s.withIssue(s.jiraWrite))
	on("POST", "/issue/{id}/comment", s.withIssue(s.jiraWrite))
	if s.cloud() {
		on("GET", "/search/jql", s.jiraSearch)
		on("GET", "/search", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
		on("GET", "/issue/{id}/changelog", s.withIssue(func(w http.ResponseWriter, r *http.Request, i *issue) { jiraPage(w, r, "values", s.jiraHistories(i)) }))
	} else {
		on("GET", "/search", s.jiraSearch)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		if !s.faults.Revoked && (s.cloud() && user == Robot && password == Token || !s.cloud() && r.Header.Get("Authorization") == "Bearer "+Token) {
			mux.ServeHTTP(w, r)
			return
		}
		if s.cloud() { // a proxy may strip it, as in front of this Data Center
			w.Header().Set("X-Seraph-LoginReason", "AUTHENTICATED_FAILED")
		}
		switch {
		case strings.Contains(r.URL.Path, "/search"):
			send(w, http.StatusOK, object{"issues": []any{}, "isLast": true, "total": 0})
		case strings.HasSuffix(r.URL.Path, "/myself"):
			http.Error(w, "Client must be authenticated to access this resource.", http.StatusUnauthorized)
		default:
			send(w, http.StatusNotFound, object{"errorMessages": []string{"Issue does not exist or you do not have permission to see it."}})
		}
	})
}

func jiraPage(w http.ResponseWriter, r *http.Request, key string, all []object) {
	send(w, http.StatusOK, object{key: window(all, number(r, "startAt", 0), min(number(r, "maxResults", 50), 35)), "total": len(all)})
}

// jiraPeople finds by the start of a name.
func (s *Server) jiraPeople(w http.ResponseWriter, r *http.Request) {
	found := []any{}
	for _, name := range s.people {
		if strings.HasPrefix(name, r.FormValue(map[bool]string{true: "query", false: "username"}[s.cloud()])) {
			found = append(found, s.jiraUser(name))
		}
	}
	send(w, http.StatusOK, found)
}

func (s *Server) jiraWrite(w http.ResponseWriter, r *http.Request, i *issue) {
	text, _ := io.ReadAll(r.Body)
	body := gjson.ParseBytes(text)
	account, to := body.Get("name"), body.Get("name").Str
	if s.cloud() {
		account = body.Get("accountId")
		to = s.people[strings.TrimPrefix(account.Str, "712020:")]
	}
	switch comment := body.Get("body"); {
	case s.faults.ReadOnly:
		send(w, http.StatusForbidden, object{"errorMessages": []string{"You do not have permission."}})
	case r.Method == http.MethodPost && comment.IsObject() == s.cloud():
		internal := body.Get(`properties.#(key=="sd.public.comment").value.internal`).Bool()
		s.write(i, entry{kind: commented, text: cmp.Or(comment.Get("content.0.content.0.text").Str, comment.Str), public: !internal})
		send(w, http.StatusCreated, object{})
	case r.Method == http.MethodPut && (account.Raw == "null" || s.knows(to)):
		s.write(i, entry{kind: assigned, to: to})
		w.WriteHeader(http.StatusNoContent)
	default:
		send(w, http.StatusBadRequest, object{"errors": object{"body": "The body is not valid."}})
	}
}

// jiraSince reads a condition such as updated >= 1700000000000. It counts in minutes, and reads a written time in the account's zone.
func jiraSince(jql, field string) time.Time {
	match := regexp.MustCompile(field + ` >= (?:(\d+)|"(.*?)")`).FindStringSubmatch(jql)
	if match == nil {
		return time.Time{}
	}
	if written, err := time.ParseInLocation("2006-01-02 15:04", match[2], zone); err == nil {
		return written
	}
	millis, _ := strconv.ParseInt(match[1], 10, 64)
	return time.UnixMilli(millis).Truncate(time.Minute)
}

func (s *Server) jiraSearch(w http.ResponseWriter, r *http.Request) {
	jql := r.FormValue("jql")
	if !strings.HasPrefix(jql, `project in ("OPS")`) || !strings.HasSuffix(jql, " ORDER BY created ASC, key ASC") {
		send(w, http.StatusBadRequest, object{"errorMessages": []string{"The query is unbounded, or names an unknown project."}})
		return
	}
	updated, created := jiraSince(jql, "updated"), jiraSince(jql, "created")
	var found []*issue
	for _, i := range s.issues {
		if i.unindexed--; !i.ghost && !i.deleted && i.unindexed < 0 && !i.updated.Before(updated) && !i.Created.Before(created) {
			found = append(found, i)
		}
	}
	offset, size := number(r, "startAt", 0), min(number(r, "maxResults", 50), []int{100, 37, 64}[s.requests%3])
	if s.cloud() {
		token := r.FormValue("nextPageToken")
		if offset, _ = strconv.Atoi(strings.TrimLeft(token, "e")); s.requests%5 == 0 && token == "" {
			size = 0
		}
	}
	records := []object{}
	for _, i := range window(found, offset, size) {
		records = append(records, s.jiraIssue(r, i, true))
	}
	page := object{"issues": records, "startAt": offset, "maxResults": size, "total": len(found)}
	if last := offset+size >= len(found); s.cloud() {
		if page = (object{"issues": records, "isLast": last, "nextPageToken": nil}); !last {
			page["nextPageToken"] = "e" + strconv.Itoa(offset+size)
		}
	}
	send(w, http.StatusOK, page)
}

func jiraTime(t time.Time) string { return t.In(zone).Format("2006-01-02T15:04:05.000-0700") }

func (s *Server) jiraID(name string) any {
	if name == "" {
		return nil
	}
	return map[bool]string{true: "712020:", false: "JIRAUSER"}[s.cloud()] + s.idOf(name)
}

func (s *Server) jiraUser(name string) any {
	if name == "" {
		return nil
	} else if s.cloud() {
		return object{"accountId": s.jiraID(name), "displayName": name, "active": true}
	}
	return object{"key": s.jiraID(name), "name": name, "displayName": "Full Name of " + name, "active": true}
}

func (s *Server) jiraText(text string) any {
	if text == "" {
		return nil
	} else if !s.cloud() {
		return text
	}
	return object{"type": "doc", "version": 1, "content": []object{{"type": "paragraph", "content": []object{{"type": "text", "text": text}}}}}
}

// Restricted starts a title or a comment to have Jira keep that issue or comment for a few readers.
const Restricted = "Restricted:"

func jiraRestriction(text string) any {
	if !strings.HasPrefix(text, Restricted) {
		return nil
	}
	return object{"name": "Staff", "type": "role", "value": "Staff"}
}

func (s *Server) jiraComments(i *issue) []object {
	comments := []object{}
	for _, e := range i.entries(commented) {
		comments = append(comments, object{"author": s.jiraUser(e.by), "created": jiraTime(e.at), "body": s.jiraText(e.text), "visibility": jiraRestriction(e.text)})
	}
	return comments
}

// jiraHistories names people in Data Center as Jira does: by key and display name, with their login only where they are the author.
func (s *Server) jiraHistories(i *issue) []object {
	histories, shown := []object{}, func(name string) string {
		return map[bool]string{false: "Full Name of "}[s.cloud() || name == ""] + name
	}
	for n, e := range i.log {
		item := object{"field": "assignee", "from": s.jiraID(e.from), "fromString": shown(e.from), "to": s.jiraID(e.to), "toString": shown(e.to)}
		if e.kind == moved {
			item = object{"field": "status", "toString": "Erledigt"}
		}
		if e.kind != commented {
			histories = append(histories, object{"id": strconv.Itoa(n), "author": s.jiraUser(e.by), "created": jiraTime(e.at), "items": []object{item}})
		}
	}
	return histories
}

// jiraIssue gives only the fields that are asked for, and the newest changes first.
func (s *Server) jiraIssue(r *http.Request, i *issue, cut bool) object {
	comments, histories := s.jiraComments(i), s.jiraHistories(i)
	all := object{
		"summary": i.Title, "description": s.jiraText(i.Description), "issuetype": object{"name": i.Type}, "project": object{"key": "OPS", "name": "Operations"},
		"assignee": s.jiraUser(i.holder), "reporter": s.jiraUser(i.Reporter), "created": jiraTime(i.Created), "updated": jiraTime(i.updated),
		"status": object{"name": "Eingang", "statusCategory": object{"key": "new"}}, "comment": object{"comments": window(comments, 0, 20), "total": len(comments)},
		"security": jiraRestriction(i.Title),
	}
	if i.Status != ticket.Open {
		all["status"], all["resolutiondate"] = object{"name": "Abgenommen", "statusCategory": object{"key": "done"}}, jiraTime(i.Resolved)
		all["resolution"] = object{"name": map[ticket.Status]string{ticket.Closed: "Done", ticket.Cancelled: "Won't Do"}[i.Status]}
	}
	fields := object{}
	for name := range strings.SplitSeq(r.FormValue("fields"), ",") {
		fields[name] = all[name]
	}
	record := object{"id": strconv.Itoa(10000 + i.number), "key": s.id(i), "fields": fields}
	if slices.Reverse(histories); r.FormValue("expand") == "changelog" {
		record["changelog"] = object{"histories": window(histories, 0, map[bool]int{true: 40, false: len(histories)}[cut]), "total": len(histories)}
	}
	return record
}
