package desk_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
)

const newTopic = "kubernetes ingress certificate expired"

func TestResolutionsCountAtOnceAndSurviveARestart(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		options := desk.Options{Location: location}
		d := trained(t, options)
		for i := range 6 {
			d.file(fmt.Sprint(i), newTopic)
			if d.resolve(fmt.Sprint(i), "zoe"); i == 2 {
				must.Do(t, d.SnapshotNow(t.Context()))
			}
		}
		want := d.ranking(newTopic)
		if want[0].Expert != "zoe" {
			t.Errorf("ranked %+v", want)
		}
		if m := d.models().Models[0]; m.Place <= m.Basis.Place {
			t.Errorf("no snapshot was taken: %+v", m)
		}
		if got := open(t, options).start().ranking(newTopic); !reflect.DeepEqual(got, want) {
			t.Errorf("after a restart %+v, and before %+v", got, want)
		}
	})
}

func TestOwnPicksAreNoEvidence(t *testing.T) {
	t.Parallel()
	d := trained(t, desk.Options{Location: storetest.SQLite(t)})
	d.auto(nil)
	must.Do(t, d.SetRule(t.Context(), admin, dispatch.Rule{Name: "k8s", Words: []string{"Kubernetes"}, Pin: "zoe"}))
	known := func() bool {
		return slices.ContainsFunc(must.Get(d.Experts(t.Context(), admin)), func(e desk.Expert) bool { return e.Name == "zoe" })
	}
	must.Do(t, d.SetPerson(t.Context(), admin, dispatch.Person{Name: "zoe"}))
	if r := d.file("1", newTopic); r.Expert != "zoe" {
		t.Fatalf("decided %+v", r.Decision)
	}
	must.Do(t, d.DeletePerson(t.Context(), admin, "zoe")) // so that only the model can list her
	must.Do(t, d.LoadModel(t.Context()))
	live := known()
	if must.Do(t, d.Train(t.Context(), admin, nil, nil)); live || known() {
		t.Error("the model learned from the service's own pick")
	}
	if must.Get(d.Accept(t.Context(), admin, "1", dispatch.Step{})); !known() {
		t.Error("the model did not learn once the pick was accepted")
	}
}

func TestAWorseModelIsHeldBackAndRollbackIsOneCall(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		d, ctx := trained(t, desk.Options{Location: location}).start(), t.Context()
		refused(t, desk.ErrConflict)(nil, d.Rollback(ctx, admin))
		refused(t, desk.ErrInvalid)(nil, d.Retrain(ctx, admin, &store.Recipe{Ranker: "oracle"}))
		must.Do(t, d.Retrain(ctx, admin, &store.Recipe{Ranker: "busiest"}))
		must.Eventually(t, "it is trained", func() bool { m := d.models(); return len(m.Models) == 2 && !m.Training.Running })
		if m := d.models(); m.Active != 1 || m.Models[0].Exam.Right >= m.Models[0].Exam.RightThen {
			t.Fatalf("the models are %+v", m)
		}
		must.Do(t, d.Promote(ctx, admin, 2))
		if r := d.file("1", newTopic); r.Decision.Model != 2 {
			t.Errorf("model %d decided", r.Decision.Model)
		}
		d.resolve("1", "zoe")
		must.Do(t, d.Rollback(ctx, admin))
		if r := d.file("2", newTopic); r.Decision.Model != 1 || !slices.ContainsFunc(d.ranking(newTopic), func(c dispatch.Candidate) bool { return c.Expert == "zoe" }) {
			t.Errorf("after the rollback, %+v", r.Decision)
		}
	})
}

func TestTheExamUsesGuessesFromBeforeTheAnswer(t *testing.T) {
	t.Parallel()
	d := trained(t, desk.Options{Location: storetest.SQLite(t)})
	for i := range 15 { // nobody could have known these, though the active model has now learned them
		d.file(fmt.Sprint(i), fmt.Sprintf("gadget%d widget%d", i, i))
		d.resolve(fmt.Sprint(i), fmt.Sprint("new", i))
		d.file(fmt.Sprint("easy", i), topics["bo"])
		d.resolve(fmt.Sprint("easy", i), "bo")
	}
	must.Do(t, d.Train(t.Context(), admin, nil, nil))
	if m := d.models(); m.Active != 2 || *m.Models[0].Exam != (store.Exam{Against: 1, Tickets: 30, Right: 15, RightThen: 15}) {
		t.Errorf("model %d is active after %+v", m.Active, m.Models[0].Exam)
	}
}

func TestOneTicketIsNoExam(t *testing.T) {
	t.Parallel()
	d := trained(t, desk.Options{Location: storetest.SQLite(t)})
	d.file("1", topics["ana"])
	d.resolve("1", "ana")
	older := history("old", 400)[:200]
	for i := range older {
		older[i].Title, older[i].Route, older[i].Resolver = topics["ana"], nil, "zoe"
	}
	must.Get(d.Import(t.Context(), admin, older, nil))
	must.Do(t, d.Train(t.Context(), admin, nil, nil))
	if m := d.models(); m.Active != 2 || m.Models[0].Exam != nil {
		t.Errorf("model %d is active after %+v", m.Active, m.Models[0].Exam)
	}
}

func TestAutoSuggestsWhileItsPrecisionIsLow(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		d, filed := trained(t, desk.Options{Location: location}).start(), 0
		status := func() *desk.Status { return must.Get(d.Status(t.Context(), admin)) }
		work := func(count int, topic, resolver string) {
			for i := range count {
				d.file(fmt.Sprint(filed+i), topics[topic])
			}
			for range count {
				d.resolve(fmt.Sprint(filed), resolver)
				filed++
			}
		}
		d.auto(map[string]any{"holdout": 1})
		work(10, "ana", "cy")
		must.Eventually(t, "auto is demoted", func() bool { return status().Precision.Demoted })
		d.auto(nil)
		if r := d.file("low", topics["bo"]); r.Expert != "" || r.Decision.Reason != "live precision has fallen below the target" {
			t.Errorf("decided %+v", r.Decision)
		}
		work(30, "bo", "bo")
		must.Eventually(t, "auto resumes", func() bool { return !status().Precision.Demoted })
		if work(1, "bo", "bo"); status().Assigned != 1 || status().Decided != 41 {
			t.Errorf("the status is %+v", status())
		}
	})
}

func TestADamagedModelIsReplaced(t *testing.T) {
	t.Parallel()
	options := desk.Options{Location: storetest.SQLite(t)}
	must.Do(t, trained(t, options).Close())
	s := must.Get(store.Open(t.Context(), options.Location))
	must.Do(t, s.DeleteSnapshot(t.Context(), must.Get(s.Read(t.Context()).Model(1)).Snapshot))
	must.Do(t, s.Close())
	must.Eventually(t, "it is ready", open(t, options).start().Ready)
}
