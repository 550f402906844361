package text

import (
	"iter"
	"strings"
	"sync"
)

// Words returns the words of the cleaned texts in order, without stop words, and at most limit of them.
func Words(limit int, texts ...string) []string {
	var words []string
	for _, s := range texts {
		for token := range Tokens(Clean(s)) {
			if len(words) >= limit {
				return words
			}
			if !IsStopWord(token.Word) {
				words = append(words, token.Word)
			}
		}
	}
	return words
}

// IsIdentifier reports whether a word looks like the name of a job, host or error:
// it has a letter, and a digit, underscore or dot.
func IsIdentifier(word string) bool {
	var letter, sign bool
	for _, c := range []byte(word) {
		letter = letter || isLetter(c)
		sign = sign || isDigit(c) || c == '_' || c == '.'
	}
	return letter && sign
}

// Parts yields the pieces of a compound as spelled: "db-01" gives db and 01, and "NullPointer"
// gives Null and Pointer. A plain word gives nothing.
func Parts(spelling string) iter.Seq[string] {
	return func(yield func(string) bool) {
		from := 0
		for at := 1; at < len(spelling); at++ {
			before, c := spelling[at-1], spelling[at]
			joiner := c == '_' || c == '-' || c == '.'
			hump := isUpper(c) && isLetter(before) &&
				(!isUpper(before) || at+2 < len(spelling) && isLower(spelling[at+1]) && isLower(spelling[at+2]))
			if !joiner && !hump {
				continue
			}
			if from < at && !yield(spelling[from:at]) {
				return
			}
			if from = at; joiner {
				from++
			}
		}
		if from > 0 && from < len(spelling) {
			yield(spelling[from:])
		}
	}
}

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isDigit(c byte) bool  { return c-'0' < 10 }

// IsStopWord reports whether a folded word is a function word or a courtesy that says nothing of a
// ticket's subject. Words that are also terms of the trade (down, off, os, sap, ad) are not.
func IsStopWord(word string) bool { return len(word) <= longestStopWord && stopWords()[word] }

const longestStopWord = 10

var stopWords = sync.OnceValue(func() map[string]bool {
	return setOf(strings.Fields(`
		a about also am an and any are aren as at be because been being both but by can could couldn d did didn do
		does doesn doing don each for from had hadn has hasn have haven having he her here hers him his how i if in
		into is isn it its itself just ll m may me might must my myself nor of on onto or our ours re s shall she
		should shouldn so some such t than that the their theirs them themselves then there these they this those to
		too us ve very was wasn we were weren what when where which while who whom whose why will with won would
		wouldn you your yours dear hello hi hey kindly please pls regards thank thanks fw fwd
		aber als auch auf aus bei bin bitte danke dass dem den der des die diese dieser ein eine einem einen einer er
		es für habe haben hallo hat ich ihr im ist kann mein meine mir mit nach oder sich sie sind und uns vom von
		werden wie wir wird wurde zu zum zur das
		au aux avec bonjour ce cette dans de du elle en est et il j je l la le les mais merci mes mon nous ou par pour
		qu que qui sont sur un une vous
		al como con del el gracias hola las lo los para pero por se su una y ao da em na um uma
		的 了 是 在 我 请 吗 の は を に が と で た て し す ま`))
})

func setOf(members []string) map[string]bool {
	set := make(map[string]bool, len(members))
	for _, member := range members {
		set[member] = true
	}
	return set
}
