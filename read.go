package firsthop

import (
	"context"
	"io"

	"github.com/firsthop/firsthop/internal/export"
)

type (
	// ReadOptions settle what a file leaves open. The zero value guesses.
	ReadOptions = export.Options
	// History is the tickets of a set of files, with an [Account] of them.
	History = export.History
	// Account says what was understood of a set of files: columns, skipped rows, experts and advice.
	Account = export.Account
)

// Read reads help-desk exports as the command line does: CSV, TSV, xlsx or JSON, gzipped or not.
// A ticket that several files hold counts once, in its newest state.
func Read(ctx context.Context, paths []string, options ReadOptions) (*History, error) {
	return export.Read(ctx, paths, options)
}

// ReadFrom is [Read] for one export that is not on disk. Messages call it by name.
func ReadFrom(ctx context.Context, name string, file io.Reader, options ReadOptions) (*History, error) {
	return export.ReadFrom(ctx, []export.Source{{Name: name, Reader: file}}, options)
}
