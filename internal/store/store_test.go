package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/ticket"
)

func open(t *testing.T, location store.Location) *store.Store {
	s, err := store.Open(t.Context(), location)
	must.Do(t, err)
	t.Cleanup(func() { must.Do(t, s.Close()) })
	return s
}

func record(id, title, expert string, status ticket.Status) *store.Record {
	r := &store.Record{Case: dispatch.NewCase(id)}
	r.Title, r.Expert, r.Status = title, expert, status
	return r
}

func save(r *store.Record) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		number, err := tx.Save(must.Get(store.NewRow(r, nil)))
		if err == nil {
			_, err = tx.Log(store.Event{Ticket: number, Kind: "filed"}, &r.Ticket)
		}
		return err
	}
}

func listed(t *testing.T, s *store.Store, filter store.Filter) string {
	var ids []string
	must.Do(t, s.Read(t.Context()).Visit(filter, math.MaxInt64, 1000, func(r *store.Record, _ int) bool { ids = append(ids, r.ID); return true }))
	return strings.Join(ids, " ")
}

func TestStaleWritesAreRefused(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		s := open(t, location)
		must.Do(t, s.Write(t.Context(), save(record("1", "first", "", ticket.Open))))
		if err := s.Write(t.Context(), save(record("1", "again", "", ticket.Open))); !errors.Is(err, store.ErrStale) {
			t.Fatalf("filing twice gave %v", err)
		}
		one, other := must.Get(s.Read(t.Context()).Ticket("1")), must.Get(s.Read(t.Context()).Ticket("1"))
		one.Expert, other.Expert = "ana", "bo"
		must.Do(t, s.Write(t.Context(), save(one)))
		if err := s.Write(t.Context(), save(other)); !errors.Is(err, store.ErrStale) {
			t.Fatalf("the second assignment gave %v", err)
		}
		if got := must.Get(s.Read(t.Context()).Ticket("1")); got.Expert != "ana" || got.Title != "first" {
			t.Errorf("stored %+v", got)
		}
	})
}

func TestAFailedWriteSparesItsNeighbours(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		s, failure := open(t, location), errors.New("failed after writing")
		var writers sync.WaitGroup
		for i := range 100 {
			writers.Go(func() {
				want := map[bool]error{true: failure}[i%10 == 0]
				err := s.Write(t.Context(), func(tx *store.Tx) error {
					return errors.Join(save(record(fmt.Sprint(i), "t", "", ticket.Open))(tx), want)
				})
				if _, missing := s.Read(t.Context()).Ticket(fmt.Sprint(i)); !errors.Is(err, want) || (missing != nil) != (want != nil) {
					t.Errorf("write %d gave %v, and reading it %v", i, err, missing)
				}
			})
		}
		writers.Wait()
		if head := must.Get(s.Read(t.Context()).Head()); head.Tickets != 90 {
			t.Errorf("%d tickets were numbered", head.Tickets)
		}
	})
}

func TestAFollowerMissesNoLessonOfTwoWriters(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		const count = 120
		stores := []*store.Store{open(t, location), open(t, location)}
		var writers sync.WaitGroup
		for w := range 6 {
			writers.Go(func() {
				for i := range count / 6 {
					if err := stores[w%2].Write(t.Context(), save(record(fmt.Sprint(w, "-", i), "t", "", ticket.Open))); err != nil {
						t.Error(err)
					}
				}
			})
		}
		written := make(chan struct{})
		go func() { writers.Wait(); close(written) }()
		seen, place := 0, int64(0)
		for last := false; !last; {
			select {
			case <-written:
				last = true
			case <-time.After(time.Millisecond):
			}
			for _, lesson := range must.Get(stores[0].Read(t.Context()).Lessons(place, count)) {
				seen, place = seen+1, lesson.Place
			}
		}
		if seen != count {
			t.Fatalf("followed %d of %d lessons", seen, count)
		}
		must.Do(t, stores[0].Repeat(t.Context(), func(tx *store.Tx) (bool, error) { return tx.TrimLessons(place) }))
		if _, err := stores[1].Read(t.Context()).Lessons(place-1, count); !errors.Is(err, store.ErrStale) {
			t.Errorf("reading trimmed lessons gave %v", err)
		}
	})
}

func TestListAndSearch(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		s := open(t, location)
		for _, r := range []*store.Record{
			record("a", "VPN drops on db-01", "Ana", ticket.Open),
			record("b", "Résumé upload: VPN's \x00 \"slow\" OR NOT", "ana", ticket.Closed),
			record("c", "打印机无法连接 "+strings.Repeat("x", 5000), "bo", ticket.Closed),
		} {
			must.Do(t, s.Write(t.Context(), save(r)))
		}
		for _, c := range []struct {
			filter store.Filter
			want   string
		}{
			{store.Filter{}, "c b a"},
			{store.Filter{Status: ticket.Closed}, "c b"},
			{store.Filter{Spellings: []string{"ANA"}}, "b a"},
			{store.Filter{Spellings: []string{"ana", "bo"}, Status: ticket.Closed}, "c b"},
			{store.Filter{Stages: []dispatch.Stage{dispatch.Done}}, ""},
			{store.Filter{Words: "vpn"}, "b a"},
			{store.Filter{Words: "vpn", Status: ticket.Open}, "a"},
			{store.Filter{Words: "vpn", Spellings: []string{"bo"}}, ""},
			{store.Filter{Words: "vpn", Stages: []dispatch.Stage{dispatch.Done, dispatch.Waiting}}, "b a"},
			{store.Filter{Words: "DB-01 drops"}, "a"},
			{store.Filter{Words: "resume"}, "b"},
			{store.Filter{Words: "打印机"}, "c"},
			{store.Filter{Words: strings.Repeat("x", 5000)}, "c"},
			{store.Filter{Words: `"slow" OR NOT ' & | \ ( *:`}, "b"},
			{store.Filter{Words: `%`}, ""},
		} {
			if got := listed(t, s, c.filter); got != c.want {
				t.Errorf("%+.40v lists %q, want %q", c.filter, got, c.want)
			}
		}
		edited := must.Get(s.Read(t.Context()).Ticket("a"))
		edited.Title = "disk full"
		must.Do(t, s.Write(t.Context(), save(edited)))
		must.Do(t, s.Purge(t.Context()))
		if got := listed(t, s, store.Filter{Words: "vpn"}) + listed(t, s, store.Filter{Words: "disk"}); got != "ba" {
			t.Errorf("after an edit, found %q", got)
		}
	})
}

func TestExpireDeletesOnlyWhatEndedLongAgo(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		s, longAgo := open(t, location), time.Now().AddDate(-2, 0, 0)
		old, stillOpen := record("old", "vpn", "", ticket.Cancelled), record("open", "vpn", "", ticket.Open)
		old.Created, stillOpen.Created = longAgo, longAgo
		for _, r := range []*store.Record{old, stillOpen, record("undated", "vpn", "", ticket.Closed)} {
			must.Do(t, s.Write(t.Context(), save(r)))
		}
		must.Do(t, s.Repeat(t.Context(), func(tx *store.Tx) (bool, error) {
			deleted, err := tx.Expire(time.Now().AddDate(-1, 0, 0))
			return deleted > 0, err
		}))
		r := s.Read(t.Context())
		if got := listed(t, s, store.Filter{Words: "vpn"}); got != "undated open" || len(must.Get(r.Events(0, 9))) != 2 || len(must.Get(r.Lessons(0, 9))) != 2 {
			t.Errorf("left %q", got)
		}
	})
}

func TestABackupRestoresIntoEitherDatabase(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		file := bytes.Repeat([]byte{0, 1, 255}, 800_000)
		from, to := open(t, storetest.SQLite(t)), open(t, location)
		must.Do(t, from.Write(t.Context(), save(record("a", "VPN drops", "ana", ticket.Open))))
		snapshot := must.Get(from.WriteSnapshot(t.Context(), file, func(*store.Tx) error { return nil }))
		must.Do(t, from.Write(t.Context(), func(tx *store.Tx) error { return tx.Queue(store.Action{Key: "k", Ticket: 1}) }))
		must.Do(t, to.Write(t.Context(), save(record("z", "other", "", ticket.Open))))
		restore := func(into *store.Store, backup []byte) error {
			read, err := store.ReadBackup(bytes.NewReader(backup))
			if err != nil {
				return err
			}
			return into.WriteAlone(t.Context(), func(tx *store.Tx) error { return tx.Restore(read) })
		}
		for range 2 { // there and back
			var backup bytes.Buffer
			must.Do(t, from.Backup(t.Context(), &backup))
			before := listed(t, to, store.Filter{})
			for _, cut := range []int{0, 40, backup.Len() / 2, backup.Len() - 1} {
				if err := restore(to, backup.Bytes()[:cut]); !errors.Is(err, store.ErrNotBackup) || listed(t, to, store.Filter{}) != before {
					t.Fatalf("a backup cut at %d gave %v", cut, err)
				}
			}
			must.Do(t, restore(to, backup.Bytes()))
			r := to.Read(t.Context())
			if listed(t, to, store.Filter{}) != "a" || listed(t, to, store.Filter{Words: "vpn"}) != "a" ||
				!bytes.Equal(must.Get(r.Snapshot(snapshot)), file) || must.Get(r.Action("k")).State != store.Failed {
				t.Fatal("the restored desk differs")
			}
			from, to = to, from
		}
		if orphans := must.Get(to.Read(t.Context()).Orphans(time.Now())); !slices.Equal(orphans, []int64{snapshot}) {
			t.Errorf("orphans are %v", orphans)
		}
		must.Do(t, to.DeleteSnapshot(t.Context(), snapshot))
		if left := must.Get(to.Read(t.Context()).Snapshot(snapshot)); len(left) > 0 {
			t.Errorf("%d bytes are left", len(left))
		}
	})
}

func TestFilesArePrivateAndNewerTablesAreRefused(t *testing.T) {
	location := store.Location{Folder: filepath.Join(t.TempDir(), "a desk#%")}
	if runtime.GOOS != "windows" {
		location.Folder += "?"
	}
	must.Do(t, open(t, location).Write(t.Context(), save(record("a", "t", "", ticket.Open))))
	must.Do(t, filepath.WalkDir(location.Folder, func(path string, entry os.DirEntry, err error) error {
		if mode := must.Get(entry.Info()).Mode().Perm(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, mode)
		}
		return err
	}))

	location = storetest.SQLite(t)
	must.Do(t, must.Get(store.Open(t.Context(), location)).Close())
	db := must.Get(sql.Open("sqlite", filepath.Join(location.Folder, store.File)))
	must.Get(db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99, true)`))
	must.Do(t, db.Close())
	if _, err := store.Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), "upgrade firsthop") {
		t.Errorf("opening gave %v", err)
	}
}
