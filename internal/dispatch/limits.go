package dispatch

// Every decision goes through the roster and the rules, under the desk's lock, so their sizes are bounded.
const (
	// MaxName is the most bytes in an id or a name.
	MaxName = 512
	// maxNames counts people, aliases, teams and memberships.
	maxNames = 30_000
	maxRules = 1000
	// maxPhrases counts skills, and the words, fields and exclusions of rules.
	maxPhrases   = 20_000
	maxRotaBytes = 16 << 20
	// A rota has maxSeries repeating events, each with a COUNT and an INTERVAL of at most maxRepeats.
	maxSeries, maxRepeats = 500, 10_000
)

func checkSizes(roster Roster, rules []Rule) error {
	var names, phrases, rotaBytes int
	for _, p := range roster.People {
		names, phrases = names+1+len(p.Aliases), phrases+len(p.Skills)
	}
	for _, t := range roster.Teams {
		names, rotaBytes = names+1+len(t.Members), rotaBytes+len(t.Rota)
	}
	for _, r := range rules {
		phrases += len(r.Words) + len(r.Fields) + len(r.Exclude)
	}
	switch {
	case names > maxNames:
		return invalid("a roster lists at most %d people, aliases, teams and members", maxNames)
	case rotaBytes > maxRotaBytes:
		return invalid("the rotas hold at most %d MiB together", maxRotaBytes>>20)
	case len(rules) > maxRules:
		return invalid("a desk has at most %d rules", maxRules)
	case phrases > maxPhrases:
		return invalid("the rules and the roster list at most %d words, fields, exclusions and skills", maxPhrases)
	}
	return nil
}
