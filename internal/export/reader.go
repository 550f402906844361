package export

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/firsthop/firsthop/internal/tracker"
	"github.com/firsthop/firsthop/internal/tracker/fold"
	"github.com/firsthop/firsthop/ticket"
)

// keptRows is how many bytes of rows are kept between the passes. Larger tables are parsed twice.
const keptRows = 80 << 20

// reader is the state of one reading of a set of files.
type reader struct {
	options Options
	use     func([]ticket.Ticket) error
	people  *tracker.Directory
	seed    maphash.Seed
	spare   int // bytes of rows that may yet be kept between the passes
	rows    int
	closers []func()
	account *Account
	tally   *tally
}

func newReader(options Options, use func([]ticket.Ticket) error) *reader {
	account := &Account{Experts: []Expert{}, Advice: []Advice{}}
	return &reader{
		options: options, use: use, people: tracker.NewDirectory(), seed: maphash.MakeSeed(), spare: keptRows,
		account: account, tally: newTally(account),
	}
}

func (r *reader) close() {
	for _, closer := range r.closers {
		closer()
	}
}

func (r *reader) read(ctx context.Context, sources []Source) error {
	var tables []*table
	for _, source := range sources {
		c, err := openContent(source)
		if err != nil {
			return err
		}
		r.closers = append(r.closers, c.close)
		found, err := r.tables(ctx, c)
		if err != nil {
			return fmt.Errorf("%s: %w", source.Name, err)
		}
		tables = append(tables, found...)
	}
	var err error
	if len(tables) == 1 && tables[0].native {
		err = r.copyNative(tables[0])
	} else {
		err = r.mapTables(ctx, tables)
	}
	for _, t := range tables {
		r.account.Files = append(r.account.Files, t.file)
	}
	r.tally.finish()
	r.account.advise()
	return err
}

// copyNative needs no survey: one file in firsthop's own format is taken as it stands.
func (r *reader) copyNative(t *table) error {
	for batch, err := range t.rows {
		if err = cmp.Or(err, r.count(t, batch)); err != nil {
			return fmt.Errorf("%s: %w", t.file, err)
		}
		tickets := make([]ticket.Ticket, len(batch))
		for i := range batch {
			tickets[i] = *batch[i].ticket
			r.tally.add(&tickets[i])
			if id := tickets[i].ID; id != "" {
				t.ids = append(t.ids, maphash.String(r.seed, id))
			}
		}
		if err := r.use(tickets); err != nil {
			return err
		}
	}
	r.account.SharedIDs = len(t.ids) - distinct(t.ids)
	return nil
}

func (r *reader) mapTables(ctx context.Context, tables []*table) error {
	for _, t := range tables {
		if err := r.look(t); err != nil {
			return fmt.Errorf("%s: %w", t.file, err)
		}
	}
	if err := r.checkColumns(tables); err != nil {
		return err
	}
	if err := r.chooseExpert(tables); err != nil {
		return err
	}
	m := r.newMerger(tables)
	for _, t := range tables {
		for batch, err := range inOrder(ctx, bounded(t.rows), t.entries) {
			if err != nil {
				return fmt.Errorf("%s: %w", t.file, err)
			}
			if err := m.add(batch); err != nil {
				return err
			}
		}
	}
	return m.finish()
}

func (t *table) entries(batch []row) ([]entry, error) {
	entries := make([]entry, 0, len(batch))
	for _, row := range batch {
		e := entry{table: t, place: row.place}
		switch {
		case row.skip != "":
			continue
		case row.ticket != nil:
			e.Ticket = *row.ticket
		case row.json != nil:
			e.Record = t.layout.Record(row.cells, row.json.Trail)
		default:
			e.Record = t.layout.Record(row.cells, tracker.Trail{})
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// checkColumns refuses a header that the user named and no file has.
func (r *reader) checkColumns(tables []*table) error {
	for _, field := range slices.Sorted(maps.Keys(r.options.Columns)) {
		header := r.options.Columns[field]
		if header != "" && !slices.ContainsFunc(tables, func(t *table) bool {
			return slices.ContainsFunc(t.file.Columns, func(c Column) bool { return fold.Key(c.Header) == fold.Key(header) })
		}) {
			return fmt.Errorf("%w: --column: no file has a column %q; firsthop inspect lists the columns", ErrOption, header)
		}
	}
	return nil
}

// chooseExpert routes to people, unless groups are named more than twice as often.
func (r *reader) chooseExpert(tables []*table) error {
	people, groups, mapped, events := 0, 0, false, false
	for _, t := range tables {
		if t.layout != nil {
			people, groups = people+t.layout.Names(tracker.Person), groups+t.layout.Names(tracker.Group)
			mapped, events = true, events || t.events || t.layout.Reads("route")
		}
	}
	named := func(field string) bool { return r.options.Columns[field] != "" }
	switch kind := tracker.Kind(r.options.Expert); {
	case !mapped:
	case kind == tracker.Group && groups == 0 && people > 0 && !events:
		return fmt.Errorf(`%w: --expert group: no column names a group; choose one with --column "group=HEADER"`, ErrOption)
	case kind != "":
		r.account.Expert = kind
	case named("assignee") || named("resolver") || !named("group") && 2*people >= groups:
		r.account.Expert = tracker.Person
	default:
		r.account.Expert = tracker.Group
	}
	return nil
}
