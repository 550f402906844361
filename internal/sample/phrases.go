package sample

import (
	_ "embed" // for the phrase book
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed phrases.yaml
var phrasesYAML []byte

// phraseBook is phrases.yaml, which explains the notation.
type phraseBook struct {
	Topics                              []topic
	Sites, Hosts, Jobs                  []string
	Asides, Greetings, Headers, Footers []string
	Handovers                           []string
	VagueTitles                         []string `yaml:"vagueTitles"`
	VagueDetails                        []string `yaml:"vagueDetails"`
	FirstNames                          []string `yaml:"firstNames"`
	LastNames                           []string `yaml:"lastNames"`
}

type topic struct {
	Name, Team, Type, Near, By     string
	Weight                         int
	Alert                          bool
	Things, Titles, Details, Fixes []string
}

var phrases = sync.OnceValue(func() *phraseBook {
	var book phraseBook
	if err := yaml.Unmarshal(phrasesYAML, &book); err != nil {
		panic(err)
	}
	return &book
})

// name gives each number a name of its own.
func (b *phraseBook) name(i int) string {
	firsts, lasts := len(b.FirstNames), len(b.LastNames)
	return numbered(b.FirstNames[i%firsts]+"."+b.LastNames[i%lasts], i/(firsts*lasts)) // the two counts are coprime
}

func numbered(name string, lap int) string {
	if lap == 0 {
		return name
	}
	return name + strconv.Itoa(lap+1)
}

// writer turns phrases into one ticket's text.
type writer struct {
	random *rand.Rand
	blanks map[string]string
}

// say picks one of the phrases and fills it in.
func (w writer) say(choices []string) string { return w.fill(pick(w.random, choices)) }

func (w writer) fill(phrase string) string {
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(phrase, "{")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		var blank string
		blank, phrase, _ = strings.Cut(rest, "}")
		value, named := w.blanks[blank]
		if !named {
			value = pick(w.random, strings.Split(blank, "|"))
		}
		text.WriteString(value)
	}
}

// mistype swaps two neighbouring letters, if it happens to land on some.
func (w writer) mistype(text string) string {
	letters := []rune(text)
	if i := w.random.IntN(len(letters)); i > 0 && min(letters[i-1], letters[i]) >= 'a' {
		letters[i-1], letters[i] = letters[i], letters[i-1]
	}
	return string(letters)
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
