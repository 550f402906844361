package web

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"mime/multipart"
	"net/http"
	"os"
	"strings"

	"github.com/firsthop/firsthop/internal/export"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/ticket"
)

// An upload has at most maxFiles, of maxUpload bytes together.
const maxFiles, maxUpload = 200, 4 << 30

var errUploadSize = problemError{http.StatusRequestEntityTooLarge, "An upload has at most 200 files, of 4 GB together. Pack them with gzip, or import them in turns."}

// upload is a set of files, and one reading of them. A correction makes a new one.
type upload struct {
	ID   string
	kept []*export.Kept
	// Names are the files' own, which are only ever shown.
	Names   []string
	Options export.Options
	// Account is nil if they could not be read, and Problem then says why.
	Account *export.Account
	Problem string
	// Files are those of the last reading that got as far as their columns.
	Files []export.File
	First []ticket.Ticket
}

func (u *upload) is(id string) bool { return u != nil && u.ID == id }

func (u *upload) remove() {
	for i := 0; u != nil && i < len(u.kept); i++ {
		u.kept[i].Close()
	}
}

func (v *visit) receiveUpload() (err error) {
	if v.setup.state().job.Running {
		return errBusy
	} else if v.r.ContentLength > maxUpload {
		return errUploadSize
	}
	u := &upload{ID: rand.Text(), Options: v.exportOptions()} // all guesses, as there is no form
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxUpload)
	if err = u.receive(v.r); err == nil {
		u.inspect(v.ctx)
		err = v.setup.hold(u)
	}
	if err != nil {
		u.remove()
		return err
	}
	return v.redirect("/setup")
}

func (u *upload) receive(r *http.Request) error {
	parts, err := r.MultipartReader()
	for err == nil && len(u.Names) <= maxFiles {
		var part *multipart.Part
		if part, err = parts.NextPart(); err == nil && part.FileName() != "" {
			var kept *export.Kept
			kept, err = export.Keep(part)
			u.kept, u.Names = append(u.kept, kept), append(u.Names, output.Excerpt(part.FileName(), 120))
		}
	}
	_, tooLong := errors.AsType[*http.MaxBytesError](err)
	_, onDisk := errors.AsType[*fs.PathError](err)
	switch {
	case tooLong || len(u.Names) > maxFiles:
		return errUploadSize
	case onDisk:
		return err
	case err != io.EOF: //nolint:errorlint // a wrapped one means that the body was cut short
		return mistake("The upload was cut short. Try again.")
	case len(u.Names) == 0:
		return mistake("Choose a file first.")
	}
	return nil
}

func (u *upload) stream(ctx context.Context, use func([]ticket.Ticket)) (*export.Account, error) {
	sources := make([]export.Source, len(u.Names))
	for i, name := range u.Names {
		sources[i] = u.kept[i].Source(name)
	}
	account, err := export.Stream(ctx, sources, u.Options, func(batch []ticket.Ticket) error { use(batch); return nil })
	if errors.Is(err, os.ErrClosed) {
		return nil, errUploadGone
	}
	return account, err
}

var errUploadGone = problemError{http.StatusConflict, "That upload has been replaced or has expired. Reload the page, and upload the files again."}

// inspect reads the files, and keeps only their account and first tickets.
func (u *upload) inspect(ctx context.Context) {
	const shown = 3
	u.First, u.Problem = nil, ""
	var err error
	u.Account, err = u.stream(ctx, func(batch []ticket.Ticket) { u.First = append(u.First, batch[:min(len(batch), shown-len(u.First))]...) })
	if err == nil {
		u.Files = u.Account.Files
		return
	}
	u.First, u.Problem = nil, withoutFlags(strings.TrimPrefix(err.Error(), export.ErrOption.Error()+": "))
	if table, ok := errors.AsType[*export.TableError](err); ok && len(u.Files) <= 1 {
		u.Files = []export.File{table.File}
	}
}

func (u *upload) history(ctx context.Context) (history []ticket.Ticket, err error) {
	_, err = u.stream(ctx, func(batch []ticket.Ticket) { history = append(history, batch...) })
	return history, err
}
