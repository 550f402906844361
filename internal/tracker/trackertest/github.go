package trackertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/firsthop/firsthop/ticket"
)

func (s *Server) gitHub() http.Handler {
	const repository = "/api/v3/repos/acme/desk"
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/v3/user", func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, gitHubUser(Robot)) })
	mux.HandleFunc("GET "+repository, func(w http.ResponseWriter, _ *http.Request) {
		send(w, http.StatusOK, object{"permissions": object{"pull": true, "push": !s.faults.ReadOnly}})
	})
	mux.HandleFunc("GET "+repository+"/issues", s.gitHubList)
	mux.HandleFunc("GET /api/v3/repositories/7/issues", s.gitHubList)
	mux.HandleFunc("GET "+repository+"/assignees/{login}", func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(map[bool]int{true: http.StatusNoContent, false: http.StatusNotFound}[s.knows(r.PathValue("login"))])
	})
	on := func(method, path string, handle func(http.ResponseWriter, *http.Request, *issue)) {
		mux.HandleFunc(method+" "+repository+"/issues/{id}"+path, s.withIssue(handle))
	}
	on("GET", "", func(w http.ResponseWriter, _ *http.Request, i *issue) { send(w, http.StatusOK, gitHubIssue(i)) })
	on("GET", "/timeline", func(w http.ResponseWriter, r *http.Request, i *issue) {
		send(w, http.StatusOK, gitHubPage(s, w, r, r.URL.Path, gitHubTimeline(i)))
	})
	for _, route := range [][2]string{{"POST", "/assignees"}, {"DELETE", "/assignees"}, {"POST", "/comments"}} {
		on(route[0], route[1], s.gitHubWrite)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.faults.Revoked || r.Header.Get("Authorization") != "Bearer "+Token {
			send(w, http.StatusUnauthorized, object{"message": "Bad credentials: " + r.Header.Get("Authorization")})
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (s *Server) withIssue(handle func(http.ResponseWriter, *http.Request, *issue)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch i := s.find(r.PathValue("id")); {
		case s.faults.Elsewhere != "":
			http.Redirect(w, r, s.faults.Elsewhere+r.URL.Path, http.StatusTemporaryRedirect)
		case i == nil:
			send(w, http.StatusNotFound, object{"message": "Not Found"})
		default:
			handle(w, r, i)
		}
	}
}

func (s *Server) knows(name string) bool {
	for _, known := range s.people {
		if known == name {
			return true
		}
	}
	return false
}

func (s *Server) gitHubWrite(w http.ResponseWriter, r *http.Request, i *issue) {
	var body struct {
		Body      string
		Assignees []string
	}
	switch {
	case json.NewDecoder(r.Body).Decode(&body) != nil:
		send(w, http.StatusBadRequest, object{"message": "Problems parsing JSON"})
		return
	case body.Body != "":
		s.write(i, entry{kind: commented, text: body.Body})
	case r.Method == http.MethodDelete && slices.Contains(body.Assignees, i.holder):
		s.write(i, entry{kind: assigned})
	case r.Method == http.MethodPost && len(body.Assignees) == 1 && s.knows(body.Assignees[0]):
		s.write(i, entry{kind: assigned, to: body.Assignees[0]})
	}
	send(w, http.StatusCreated, gitHubIssue(i))
}

// gitHubList pages by a cursor, and has GitHub's defaults: 30 open issues, the newest first.
func (s *Server) gitHubList(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	since, _ := time.Parse(time.RFC3339, query.Get("since"))
	found := slices.DeleteFunc(slices.Clone(s.issues), func(i *issue) bool {
		return i.deleted || i.updated.Before(since) || query.Get("state") != "all" && i.Status != ticket.Open || i.number <= number(r, "after", 0)
	})
	if query.Get("direction") != "asc" {
		slices.Reverse(found)
	}
	if query.Has("page") {
		send(w, http.StatusUnprocessableEntity, object{"message": "Pagination with the page parameter is not supported for large datasets"})
		return
	}
	page, records := window(found, 0, min(number(r, "per_page", 30), 100)), []object{}
	for _, i := range page {
		records = append(records, gitHubIssue(i))
	}
	if len(page) < len(found) {
		query.Set("after", strconv.Itoa(page[len(page)-1].number))
		w.Header().Set("Link", fmt.Sprintf(`<%s/api/v3/repositories/7/issues?%s>; rel="next"`, cmp.Or(s.faults.Elsewhere, s.URL), query.Encode()))
	}
	send(w, http.StatusOK, records)
}

func gitHubPage(s *Server, w http.ResponseWriter, r *http.Request, path string, all []object) []object {
	size, page := min(number(r, "per_page", 30), 100), number(r, "page", 1)
	if link := s.URL + path + "?per_page=" + strconv.Itoa(size); page*size < len(all) {
		w.Header().Set("Link", fmt.Sprintf(`<%s&page=1>; rel="first", <%s&page=%d>; rel="next"`, link, link, page+1))
	}
	return window(all, (page-1)*size, size)
}

func gitHubUser(login string) any {
	if login == "" {
		return nil
	}
	return object{"login": login, "type": "User"}
}

func gitHubIssue(i *issue) object {
	record := object{
		"id": 9000 + i.number, "node_id": "I_x", "number": i.number, "title": i.Title, "body": nil, "user": gitHubUser(i.Reporter),
		"state": "open", "state_reason": nil, "assignee": gitHubUser(i.holder), "assignees": []any{}, "labels": []any{}, "author_association": "NONE",
		"comments": len(i.entries(commented)), "created_at": i.Created, "updated_at": i.updated, "closed_at": nil, "closed_by": nil, "type": nil,
	}
	for key, value := range map[string]struct {
		has bool
		is  any
	}{
		"body": {i.Description != "", i.Description}, "type": {i.Type != "", object{"name": i.Type}},
		"assignees": {i.holder != "", []any{gitHubUser(i.holder)}}, "pull_request": {i.ghost, object{"url": "x"}},
	} {
		if value.has {
			record[key] = value.is
		}
	}
	if i.Status != ticket.Open {
		record["state"], record["closed_at"], record["closed_by"] = "closed", i.Resolved, gitHubUser("dispatcher")
		record["state_reason"] = map[ticket.Status]string{ticket.Closed: "completed", ticket.Cancelled: "not_planned"}[i.Status]
	}
	return record
}

func gitHubTimeline(i *issue) (events []object) {
	for _, e := range i.log {
		add := func(name, key string, value any) {
			events = append(events, object{"event": name, "actor": gitHubUser(e.by), "user": gitHubUser(e.by), "created_at": e.at, key: value})
		}
		switch {
		case e.kind == commented:
			add("commented", "body", e.text)
		case e.kind == moved:
			add("closed", "commit_id", nil)
		case e.from != "":
			add("unassigned", "assignee", gitHubUser(e.from))
		}
		if e.to != "" {
			add("assigned", "assignee", gitHubUser(e.to))
		}
	}
	return events
}
