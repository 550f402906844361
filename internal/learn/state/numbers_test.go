package state_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/firsthop/firsthop/internal/learn/state"
)

func TestCellsAreStoredAsLittleEndianNumbers(t *testing.T) {
	type cell struct {
		expert int32
		weight float32
	}
	cells := []cell{{0x0102, 1}, {-2, -2}}
	data := state.Append([]byte{9}, cells)
	if want := []byte{9, 2, 1, 0, 0, 0, 0, 0x80, 0x3F, 0xFE, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0xC0}; !slices.Equal(data, want) {
		t.Errorf("they are stored as %x, want %x", data, want)
	}
	if got, err := state.Cells[cell](data[1:]); err != nil || !slices.Equal(got, cells) {
		t.Errorf("they are read as %v, %v", got, err)
	}
	if _, err := state.Cells[cell](data); !errors.Is(err, state.ErrInconsistent) {
		t.Errorf("a byte too many gives %v", err)
	}
}
