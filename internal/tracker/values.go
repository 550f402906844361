package tracker

import (
	_ "embed"
	"maps"
	"strings"
	"sync"
	"unicode"

	"github.com/firsthop/firsthop/internal/tracker/fold"
	"github.com/firsthop/firsthop/ticket"
)

//go:embed values.txt
var valueTable string

var knownValues = sync.OnceValue(func() map[string]string { return maps.Collect(fold.Table(valueTable)) })

// maxValue is longer than any status or placeholder.
const maxValue = 60

// filled trims a cell, and gives "" for one that only says that it is empty, such as "-" or "N/A".
func filled(cell string) string {
	cell = strings.TrimSpace(cell)
	if len(cell) > len("undefined") {
		return cell
	}
	if fold.Lookup(knownValues(), cell) == "nothing" && !isName(cell) || isDashes(cell) {
		return ""
	}
	return cell
}

func isDashes(cell string) bool {
	for _, r := range cell {
		if r != '-' && r != '–' && r != '—' && r != '?' && r != '.' {
			return false
		}
	}
	return true
}

// isName spares the people whose names read like "n/a", "NaN" or "nil".
func isName(cell string) bool { return cell == "Na" || cell == "Nan" || cell == "Nat" || cell == "Nil" }

// isNobody reports whether a name is a placeholder, such as "Unassigned" or "nobody@example.org".
func isNobody(name string) bool {
	startsWith := func(word string) bool { return strings.EqualFold(name[:min(len(name), len(word))], word) }
	return filled(name) == "" || fold.Lookup(knownValues(), name) == "nobody" ||
		startsWith("nobody") || startsWith("unassigned") || strings.HasSuffix(name, ".bugs")
}

func isRobot(name string) bool { return fold.Lookup(knownValues(), name) == "robot" }

// statusOf reads a status such as "Done", "6 - Resolved" or "Closed (duplicate)", and gives "" for an unknown one.
func statusOf(value string) ticket.Status {
	if len(value) > maxValue {
		return ""
	}
	if status := statusWord(value); status != "" {
		return status
	}
	words := strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 {
		return ""
	}
	status := statusWord(strings.Join(words, ""))
	if status == "" {
		status = statusWord(words[0])
	}
	if status == ticket.Closed && statusWord(strings.Join(words[1:], "")) == ticket.Cancelled {
		return ticket.Cancelled
	}
	return status
}

func statusWord(word string) ticket.Status {
	if len(word) > maxValue {
		return ""
	}
	if status := ticket.Status(fold.Lookup(knownValues(), word)); status.IsKnown() {
		return status
	}
	return ""
}

// IsBareID reports whether a name is only a ServiceNow sys_id or a number.
func IsBareID(name string) bool {
	return name != "" && (strings.Trim(name, "0123456789") == "" || len(name) == 32 && strings.Trim(name, "0123456789abcdef") == "")
}
