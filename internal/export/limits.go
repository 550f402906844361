package export

import (
	"errors"
	"fmt"

	"github.com/firsthop/firsthop/internal/export/xlsx"
)

// The limits, which docs/exports.md states.
const (
	maxRecord  = 16 << 20 // bytes of a cell, a line, a row or a JSON record
	maxColumns = xlsx.MaxColumns
	maxDepth   = 200       // of JSON
	maxTokens  = 1_000_000 // keys, values and brackets of one JSON record
	maxRows    = 20_000_000
	maxStream  = 16 << 30 // bytes from a pipe, which are kept in a temporary file
	// A workbook's bytes as it is saved, as it unpacks, and of the text that its cells share.
	maxWorkbook, maxSheets, maxSharedText = 256 << 20, 2 << 30, 512 << 20
	// Packed data may grow to packedSlack, and beyond that by a factor of maxPackedRatio.
	packedSlack    = 1 << 20
	maxPackedRatio = 400
)

var (
	errTooLong  = fmt.Errorf("a row or record is longer than the limit of %d MB", maxRecord>>20)
	errTooWide  = fmt.Errorf("there are more columns than the limit of %d", maxColumns)
	errTooDeep  = fmt.Errorf("the JSON is nested deeper than the limit of %d levels", maxDepth)
	errTooFull  = fmt.Errorf("a JSON record has more keys and values than the limit of %d million", maxTokens/1_000_000)
	errTooMany  = fmt.Errorf("there are more rows than the limit of %d million", maxRows/1_000_000)
	errBomb     = fmt.Errorf("the data unpacks to more than the limit of %d times its size", maxPackedRatio)
	errWorkbook = fmt.Errorf("the workbook is past the limit of %d MB, %d GB unpacked or %d MB of shared text: save it as CSV",
		maxWorkbook>>20, maxSheets>>30, maxSharedText>>20)
	errDamaged = errors.New("the file is cut short or damaged")
)

func isBomb(packed, unpacked int64) bool { return unpacked > packedSlack+maxPackedRatio*packed }
