package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// identityDocument holds a random text that a desk shares with its backups, and with what is restored from them.
const identityDocument = "identity"

// Document decodes a named document into v, and leaves v alone if there is none.
func (r Reader) Document(name string, v any) error {
	var body []byte
	err := r.row(`SELECT body FROM documents WHERE name = $1`, []any{name}, &body)
	if errors.Is(err, ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(body, v)
}

// SetDocument stores v under a name.
func (tx *Tx) SetDocument(name string, v any) error {
	return tx.exec(`INSERT INTO documents VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET body = excluded.body`, name, asJSON{v})
}

// Documents are all of a desk's, as JSON by their names.
type Documents map[string]string

// Document is like [Reader.Document].
func (d Documents) Document(name string, v any) error {
	if d[name] == "" {
		return nil
	}
	return json.Unmarshal([]byte(d[name]), v)
}

// SameDesk reports whether both come from one desk, at whatever times.
func (d Documents) SameDesk(other Documents) bool {
	return d[identityDocument] != "" && d[identityDocument] == other[identityDocument]
}

// Documents reads them all.
func (r Reader) Documents() (Documents, error) {
	all := Documents{}
	var name, body string
	return all, r.each(`SELECT name, body FROM documents`, nil, []any{&name, &body}, func() error { all[name] = body; return nil })
}

// PeekDocuments reads those of another desk, which it neither makes nor brings up to date.
func PeekDocuments(ctx context.Context, location Location) (Documents, error) {
	if _, err := os.Stat(filepath.Join(location.Folder, File)); err != nil && location.URL == "" {
		return nil, fmt.Errorf("there is no desk in %s", location.Folder)
	}
	s := &Store{location: location}
	if err := s.connect(); err != nil {
		return nil, err
	}
	documents, err := s.Read(ctx).Documents()
	return documents, errors.Join(err, s.read.Close(), s.write.Close())
}

// identify reads first, so that a desk on a full disk still opens.
func (s *Store) identify(ctx context.Context) error {
	var identity string
	if err := s.Read(ctx).Document(identityDocument, &identity); err != nil || identity != "" {
		return err
	}
	return s.WriteAlone(ctx, func(tx *Tx) error { return tx.SetDocument(identityDocument, rand.Text()) })
}
