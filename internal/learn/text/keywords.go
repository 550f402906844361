package text

import (
	"strings"
	"sync"
	"time"
)

// Keywords returns the nouns, adjectives, verbs and identifiers of a cleaned text, in order.
//
// Those are the open classes, so it drops the others, which in English can be listed: a tagger
// would take ten times as long to draw nearly the same line. Words of other languages
// are kept, but for their stop words.
func Keywords(cleaned string) []string {
	var words []string
	for token := range Tokens(cleaned) {
		if word := token.Word; !IsStopWord(word) && !closedClasses()[word] && !isAdverb(word) && !isQuantity(word) {
			words = append(words, word)
		}
	}
	return words
}

// isAdverb knows the endings that make adverbs of adjectives. A bare "ly" would also take
// assembly, reply, family, Italy and nightly.
func isAdverb(word string) bool {
	stem, found := strings.CutSuffix(word, "ly")
	if !found || len(stem) < 4 || strings.ContainsAny(stem, "._-0123456789") {
		return false
	}
	for _, ending := range adjectiveEndings {
		if strings.HasSuffix(stem, ending) {
			return true
		}
	}
	return false
}

var adjectiveEndings = []string{
	"al", "ful", "ous", "ive", "ent", "ant", "ab", "ib", "ed", "ing", "less", "ate", "ete", "ite", "ute", "ari", "ar", "ct", "cit", "ic",
}

// isQuantity tells a count, a part of a time or a date from a number that names something: 404, 10.0.0.1.
func isQuantity(word string) bool {
	if !isDigit(word[0]) {
		return false
	}
	if len(word) == len(time.DateOnly) {
		_, err := time.Parse(time.DateOnly, word)
		return err == nil
	}
	return len(word) == 1 || len(word) == 2 && isDigit(word[1])
}

// closedClasses holds the determiners, pronouns, prepositions, conjunctions, numerals, interjections
// and plain adverbs that are not stop words already. It leaves out those that state a fault or name
// a thing in a ticket: not, no, never, cannot, down, up, off, out, offline, twice, slowly.
var closedClasses = sync.OnceValue(func() map[string]bool {
	return setOf(strings.Fields(`
		all another either every neither whatever whichever whoever
		anybody anyone anything everybody everyone everything herself himself mine oneself ourselves somebody
		someone something yourself yourselves
		above across after against along alongside although amid among amongst around before behind below beneath
		beside besides between beyond despite during except inside like near outside over per since though through
		throughout till toward towards under underneath unless unlike until upon versus via whenever whereas
		wherever whether whilst within without
		one two three four five six seven eight nine ten ought
		ah alas btw hmm oh ok okay oops sorry wow yeah yep yes
		afterwards again ago ahead almost alone already altogether always anymore anyway anyways anywhere apart
		away earlier else elsewhere enough etc even ever everywhere far further furthermore hence however indeed
		instead later least less maybe meanwhile more moreover most much nevertheless now often once only otherwise
		perhaps quite rather really somehow sometime sometimes somewhat somewhere soon still therefore thus together
		well yet e.g i.e asap
		badly barely briefly certainly cleanly closely deeply easily entirely fairly firstly fully greatly happily
		hardly heavily highly largely likely luckily mainly merely mostly namely newly nicely poorly precisely
		properly purely quickly randomly rarely roughly safely shortly simply sincerely slightly suddenly surely truly`))
})
