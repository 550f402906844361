package desk_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"testing"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
)

func smallDesk(f *testing.F) *desk.Desk {
	d := must.Get(desk.Open(f.Context(), desk.Options{Location: store.Location{Folder: f.TempDir()}}))
	f.Cleanup(func() { must.Do(f, d.Close()) })
	must.Get(d.Import(f.Context(), admin, history("h", 2), nil))
	return d
}

func FuzzSearch(f *testing.F) {
	d := smallDesk(f)
	f.Add(`"vpn" OR NEAR(a* -b) title:'x' §`, "ana", "")
	f.Add("无法 e\u0301 \x00", "", "3")
	f.Fuzz(func(t *testing.T, words, expert, cursor string) {
		_, err := d.Tickets(t.Context(), admin, desk.Query{Words: words, Expert: expert, Cursor: cursor})
		if err != nil && !errors.Is(err, desk.ErrInvalid) {
			t.Error(err)
		}
	})
}

// FuzzRestore changes a backup inside its gzip, and so past its checksum. A refused one must change nothing.
func FuzzRestore(f *testing.F) {
	d := smallDesk(f)
	must.Do(f, d.SetTeam(f.Context(), admin, hr))
	var good bytes.Buffer
	must.Do(f, d.Backup(f.Context(), admin, &good))
	f.Add(must.Get(io.ReadAll(must.Get(gzip.NewReader(&good)))))
	f.Fuzz(func(t *testing.T, rows []byte) {
		var backup bytes.Buffer
		packed := must.Get(gzip.NewWriterLevel(&backup, gzip.NoCompression))
		packed.Comment = store.BackupMark
		must.Get(packed.Write(rows))
		must.Do(t, packed.Close())
		before := must.Get(d.Pulse(t.Context(), admin))
		if _, err := d.Restore(t.Context(), admin, &backup, desk.Restoring{Replace: true, AsIs: true}); err == nil {
			must.Get(d.Tickets(t.Context(), admin, desk.Query{}))
		} else if must.Get(d.Pulse(t.Context(), admin)) != before {
			t.Errorf("the desk has changed, although %v", err)
		}
	})
}
