package tracker

import (
	"strings"

	"github.com/firsthop/firsthop/internal/tracker/markup"
)

// Directory gives each expert one name, across all the files that are read together.
// It is filled by surveys, and only read afterwards.
type Directory struct {
	spellings
	// names maps an account's id to its name, and accounts counts the ids of a name.
	names    map[string]Account
	accounts map[string]int
}

// NewDirectory returns an empty directory.
func NewDirectory() *Directory {
	return &Directory{spellings: newSpellings(), names: map[string]Account{}, accounts: map[string]int{}}
}

func (d *Directory) addAccount(account Account) {
	if account.ID == "" || account.Name == "" || account.ID == account.Name {
		return
	}
	known, found := d.names[account.ID]
	if found && (account.Second || !known.Second) {
		return
	}
	if found {
		d.accounts[known.Name]--
	}
	account.ID, account.Name = strings.Clone(account.ID), strings.Clone(markup.Tidy(account.Name))
	d.names[account.ID] = account
	d.accounts[account.Name]++
}

// name gives the expert that an id or a name stands for, or "" for a placeholder.
// Two accounts of one name stay apart by the ends of their ids.
func (d *Directory) name(text string) string {
	if text = markup.Tidy(text); text == "" {
		return ""
	}
	if account, found := d.names[text]; found {
		name := account.Name
		if d.accounts[name] > 1 && !isNobody(name) {
			return name + " (" + strings.ToValidUTF8(text[max(0, len(text)-6):], "") + ")"
		}
		text = name
	}
	if isNobody(text) {
		return ""
	}
	return d.usual(text)
}

// first gives the first expert of a cell that may list several. The others share the work,
// and are no bounce. A comma parts them only where it cannot be that of "Doe, Jane".
func (d *Directory) first(cell string, isList bool) string {
	if cell == "" {
		return ""
	}
	for _, separator := range [...]string{"<br", "\n", ";"} {
		cell, _, _ = strings.Cut(cell, separator)
	}
	if head, _, found := strings.Cut(cell, ","); found && (isList || d.allKnown(cell)) {
		cell = head
	}
	return d.name(cell)
}

func (d *Directory) allKnown(list string) bool {
	for name := range strings.SplitSeq(list, ",") {
		if d.uses[markup.Tidy(name)] == 0 {
			return false
		}
	}
	return true
}
