package modelfile_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/firsthop/firsthop/internal/modelfile"
)

func framed(t testing.TB, ranker string, state []byte) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := modelfile.Write(&file, ranker, state); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestEveryChangeIsRefusedWithItsCause(t *testing.T) {
	const magicEnd, versionEnd = 8, 12
	file := framed(t, "blend", []byte("what was learned"))
	expect := func(changed []byte, want error) {
		t.Helper()
		if _, _, err := modelfile.Parse(changed); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", changed, err, want)
		}
	}
	expect(file, nil)
	expect(append(slices.Clone(file), 0), modelfile.ErrDamaged)
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 0x10
		switch {
		case i < magicEnd:
			expect(flipped, modelfile.ErrNotModel)
			expect(file[:i], modelfile.ErrNotModel)
		case i < versionEnd:
			expect(flipped, modelfile.ErrNewer)
			expect(file[:i], modelfile.ErrDamaged)
		default:
			expect(flipped, modelfile.ErrDamaged)
			expect(file[:i], modelfile.ErrDamaged)
		}
	}
}

func TestALargeStateComesBackWhole(t *testing.T) {
	want := bytes.Repeat([]byte("seventeen letters"), 1<<20)
	file := framed(t, "blend", want)
	if _, state, err := modelfile.Parse(file); err != nil || !bytes.Equal(state, want) {
		t.Errorf("%d bytes came back as %d others, %v", len(want), len(state), err)
	}
	file[len(file)/2]++
	if _, _, err := modelfile.Parse(file); !errors.Is(err, modelfile.ErrDamaged) {
		t.Errorf("a change in the middle gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte{})
	f.Add(framed(f, "cnn-att", []byte{1, 2, 3}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, state, err := modelfile.Parse(data); err == nil && !bytes.Contains(data, state) {
			t.Errorf("%q gave the state %q", data, state)
		}
		ranker, state, err := modelfile.Parse(framed(t, "blend", data))
		if err != nil || ranker != "blend" || !bytes.Equal(state, data) {
			t.Errorf("%q came back as %q, %q, %v", data, ranker, state, err)
		}
	})
}
