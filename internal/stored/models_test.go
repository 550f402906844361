package stored

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn/bert/berttest"
	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/internal/learn/state"
	"github.com/firsthop/firsthop/internal/learn/vectors"
	"github.com/firsthop/firsthop/internal/modelfile"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/sample"
	"github.com/firsthop/firsthop/ticket"
)

// exported is when the made-up histories end.
var exported = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// recipes names the models that the current format must have: every ranker, and every kind of vectors.
func recipes() map[string]firsthop.Options {
	all := map[string]firsthop.Options{
		"deep.bert": {Ranker: "deep", Vectors: "bert"}, // which alone remembers what tickets mean
	}
	for _, kind := range rankers.All {
		all[kind.Name] = firsthop.Options{Ranker: kind.Name}
	}
	for _, name := range vectors.Names() {
		all["cnn-att."+name] = firsthop.Options{Ranker: "cnn-att", Vectors: name}
	}
	return all
}

func trainSmall(t *testing.T, options firsthop.Options) []byte {
	if must.Get(rankers.Find(options.Ranker)).UsesVectors {
		options.Params = map[string]float64{"n": 16, "m": 16, "d": 16, "filters": 8, "hidden": 16, "epochs": 8, "rate": 0.01}
		if options.Ranker == "abcnn" {
			delete(options.Params, "hidden")
		}
	}
	if options.Vectors == "bert" {
		options.Encoder = berttest.Folder(t, "vpn", "printer", "password", "mail", "laptop", "disk")
	}
	history := sample.History(sample.Options{Tickets: 150, Experts: 4, End: exported})
	if options.Ranker == "deep" { // holds a whole blend, which is most of the fixtures' size
		history = history[90:]
	}
	model, err := firsthop.Train(t.Context(), history, options)
	must.Do(t, err)
	return fileOf(t, model)
}

func fileOf(t *testing.T, model *firsthop.Model) []byte {
	var file bytes.Buffer
	must.Do(t, model.Write(&file))
	return file.Bytes()
}

func TestModelsOfEveryVersion(t *testing.T) {
	for name, options := range recipes() {
		fixture(t, fmt.Sprintf("testdata/model-%d/%s.firsthop", modelfile.Version, name), func() []byte { return trainSmall(t, options) })
	}
	for version := 1; version <= modelfile.Version; version++ {
		paths := must.Get(filepath.Glob(fmt.Sprintf("testdata/model-%d/*.firsthop", version)))
		if len(paths) == 0 {
			t.Errorf("format %d has no fixture", version)
		}
		for _, path := range paths {
			t.Run(fmt.Sprint(version, "/", filepath.Base(path)), func(t *testing.T) { testModel(t, path, version) })
		}
	}
}

func testModel(t *testing.T, path string, version int) {
	file := fixture(t, path, nil)
	model, err := firsthop.Load(path)
	must.Do(t, err)
	ranker, _, _ := strings.Cut(filepath.Base(path), ".")
	if written := binary.LittleEndian.Uint32(file[8:]); model.Ranker() != ranker || int(written) != version {
		t.Fatalf("it holds %s in format %d", model.Ranker(), written)
	}
	saved := fileOf(t, model)
	if version == modelfile.Version {
		_, before, errBefore := modelfile.Parse(file)
		_, after, errAfter := modelfile.Parse(saved)
		must.Do(t, errors.Join(errBefore, errAfter, keepsFields(after, before)))
	}
	again, err := firsthop.Parse(saved)
	must.Do(t, err)
	for _, model := range []*firsthop.Model{model, again} {
		expectRecorded(t, strings.TrimSuffix(path, "firsthop")+"answers.json", examine(t, model))
	}
}

// keepsFields finds a stored field that loading drops, even one that no question touches.
func keepsFields(after, before any) error {
	switch before := before.(type) {
	case []byte:
		var was, is map[string]any
		if after, _ := after.([]byte); state.Unmarshal(before, &was) == nil && state.Unmarshal(after, &is) == nil {
			for name := range was {
				if err := keepsFields(map[any]any{name: is[name]}, map[any]any{name: was[name]}); err != nil {
					return err
				}
			}
		}
	case map[any]any:
		after, _ := after.(map[any]any)
		for name, value := range before {
			if after[name] == nil && value != nil {
				return fmt.Errorf("%v is not read any more", name)
			} else if err := keepsFields(after[name], value); err != nil {
				return fmt.Errorf("%v.%w", name, err)
			}
		}
	}
	return nil
}

// examine asks a model all that it can tell, before and after it learns a ticket.
func examine(t *testing.T, model *firsthop.Model) map[string]any {
	day := exported.Add(33 * time.Hour)
	answers := map[string]any{"experts": model.Experts(), "learns": model.CanLearn()}
	if threshold, err := model.Threshold(0.6); !errors.Is(err, errors.ErrUnsupported) {
		answers["threshold"], answers["safe share"] = threshold, must.Get(model.SafeShare(0.6))
	}
	lesson := ticket.Ticket{
		ID: "NEW-1", Created: day, Resolved: day.Add(time.Hour), Title: "The plotter eats its paper", Type: "Hardware",
		Route: []ticket.Hop{{Expert: "Noor Haddad", At: day.Add(time.Minute)}}, Resolver: "Noor Haddad", Resolution: "Changed the roller.",
	}
	questions := map[string]ticket.Filed{
		"plain": {Created: day, Title: "VPN drops every few minutes", Description: "The laptop loses the connection at home."},
		"bounced": {
			Created: day, Title: "Cannot sign in, password expired", Type: "Access", Fields: map[string]string{"priority": "high"},
			Route: []ticket.Hop{{Expert: model.Experts()[0].Name, At: day, Note: "not the network"}},
		},
		"misspelt": {Created: day, Title: "Printerr jams, and the mailboxx is full", Reporter: model.Experts()[1].Name},
		"lesson":   {Created: day.Add(2 * time.Hour), Title: lesson.Title, Type: lesson.Type},
	}
	ask := func(when string) {
		for name, question := range questions {
			answers[name+when] = model.Rank(question, firsthop.Request{})
		}
		answers["reasons"+when] = model.Rank(questions["plain"], firsthop.Request{Top: 2, Explain: true})
	}
	if ask(""); !model.CanLearn() {
		return answers
	}
	must.Do(t, model.Learn(lesson))
	if ask(", after learning"); reflect.DeepEqual(answers["lesson, after learning"], answers["lesson"]) {
		t.Error("learning changed nothing")
	}
	return answers
}
