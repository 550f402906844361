package markup

import (
	"path"
	"strings"
)

// maxMark bounds the search for a mark's end, which keeps the work linear.
const maxMark = 500

var opensMark = [256]bool{'{': true, '[': true, '!': true, '*': true, '|': true, 'h': true}

// Wiki removes Jira's wiki markup: macros, headings, images, links, bold and table bars.
func Wiki(text string) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; opensMark[c] {
			if c == 'h' && i > 0 && text[i-1] != '\n' || c == '*' && i > 0 && text[i-1] > ' ' {
				continue
			}
			if plain, size := wikiMark(text[i:min(len(text), i+maxMark)]); size > 0 {
				out.Grow(len(text) - copied)
				out.WriteString(text[copied:i])
				out.WriteString(plain)
				copied = i + size
				i = copied - 1
			}
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return strings.TrimSpace(out.String())
}

// wikiMark reads the mark that text starts with. Its size is 0 if there is none.
func wikiMark(text string) (plain string, size int) {
	text, _, _ = strings.Cut(text, "\n")
	between := func(opening, closing string) (string, bool) {
		rest, opened := strings.CutPrefix(text, opening)
		if !opened {
			return "", false
		}
		inner, _, closed := strings.Cut(rest, closing)
		size = len(opening) + len(inner) + len(closing)
		return inner, closed && inner != "" && inner[0] != ' ' && inner[len(inner)-1] != ' '
	}
	if len(text) > 3 && text[0] == 'h' && text[1] >= '1' && text[1] <= '6' && text[2:4] == ". " {
		return "", 4
	}
	if strings.HasPrefix(text, "||") && len(text) > 2 && text[2] != ' ' {
		return " ", 2
	}
	if inner, ok := between("{{", "}}"); ok {
		return inner, size
	}
	if inner, ok := between("*", "*"); ok && inner[0] != '.' {
		return inner, size
	}
	if inner, ok := between("{", "}"); ok {
		switch macro, _, _ := strings.Cut(inner, ":"); macro {
		case "code", "noformat", "quote", "panel":
			return " ", size
		case "color":
			return "", size
		}
	}
	if inner, ok := between("!", "!"); ok {
		switch file, _, _ := strings.Cut(inner, "|"); strings.ToLower(path.Ext(file)) {
		case ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".mp4", ".mov":
			return "", size
		}
	}
	if inner, ok := between("[", "]"); ok {
		label, address, _ := strings.Cut(inner, "|")
		switch address, _, _ = strings.Cut(address, "|"); {
		case strings.HasPrefix(inner, "~accountid:"):
			return "", size
		case inner[0] == '~':
			return "@" + inner[1:], size
		case label == address:
			return label, size
		case strings.Contains(address, "://") || strings.HasPrefix(address, "mailto:"):
			return label + " " + address, size
		}
	}
	return "", 0
}
