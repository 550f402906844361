package tracker

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/firsthop/firsthop/internal/tracker/markup"
)

// spellings gives the commonest form of names that differ only in case, width, dashes or a final stop.
type spellings struct {
	uses  map[string]int
	forms map[string]string
}

func newSpellings() spellings { return spellings{map[string]int{}, map[string]string{}} }

func spellingKey(name string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '–', '—':
			return '-'
		case '’':
			return '\''
		}
		return r
	}, strings.ToLower(strings.TrimSuffix(norm.NFKC.String(name), ".")))
}

func (s spellings) add(values map[string]*int) {
	for name, uses := range values {
		name = markup.Tidy(name)
		s.uses[name] += *uses
		key := spellingKey(name)
		if rival, found := s.forms[key]; !found || s.uses[name] > s.uses[rival] || s.uses[name] == s.uses[rival] && name < rival {
			s.forms[key] = name
		}
	}
}

func (s spellings) usual(name string) string {
	if len(s.forms) == len(s.uses) && s.uses[name] > 0 { // no name has two forms
		return name
	}
	name = markup.Tidy(name)
	if form, found := s.forms[spellingKey(name)]; found {
		return form
	}
	return name
}
