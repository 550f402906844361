// Package modelfile frames a ranker's state as one versioned, checksummed file.
// docs/formats.md gives the layout.
package modelfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/firsthop/firsthop/internal/hugepages"
	"github.com/firsthop/firsthop/internal/parallel"
)

// Version is the newest format that this build reads, and the one it writes.
const Version = 1

const magic = "FIRSTHOP"

// The causes of a refused file.
var (
	ErrNotModel = errors.New("not a firsthop model")
	ErrNewer    = errors.New("the model was written by a newer firsthop")
	ErrDamaged  = errors.New("the model is damaged")
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

type header struct {
	Magic   [8]byte
	Version uint32
	Ranker  [16]byte // padded with zeros
	Size    uint64   // of the state
}

// Write frames the state of the named ranker.
func Write(w io.Writer, ranker string, state []byte) error {
	head := header{Magic: [8]byte([]byte(magic)), Version: Version, Size: uint64(len(state))}
	copy(head.Ranker[:], ranker)
	sum := crc32.New(castagnoli)
	summed := io.MultiWriter(w, sum)
	if err := binary.Write(summed, binary.LittleEndian, head); err != nil {
		return err
	}
	if _, err := summed.Write(state); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

// Read checks a whole file, and returns its ranker's name and a copy of its state.
func Read(file io.ReaderAt, size int64) (ranker string, state []byte, err error) {
	var head header
	start := make([]byte, min(size, int64(binary.Size(head))))
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, size), start); err != nil {
		return "", nil, err
	} else if !bytes.HasPrefix(start, []byte(magic)) {
		return "", nil, ErrNotModel
	} else if _, err := binary.Decode(start, binary.LittleEndian, &head); err != nil {
		return "", nil, fmt.Errorf("%w: it ends inside its header", ErrDamaged)
	}
	if head.Version > Version {
		return "", nil, fmt.Errorf("%w: its format is %d, and this one reads up to %d; upgrade firsthop", ErrNewer, head.Version, Version)
	}
	if frame := int64(len(start) + crc32.Size); size < frame || uint64(size-frame) != head.Size {
		return "", nil, fmt.Errorf("%w: it has %d bytes and should have %d", ErrDamaged, size, uint64(frame)+head.Size)
	}
	data := hugepages.Make[byte](int(size))
	sum, err := readSummed(file, data)
	if err != nil {
		return "", nil, err
	} else if sum != residue {
		return "", nil, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	return string(bytes.TrimRight(head.Ranker[:], "\x00")), data[len(start) : len(data)-crc32.Size], nil
}

// Parse is [Read] for a file in memory.
func Parse(file []byte) (ranker string, state []byte, err error) {
	return Read(bytes.NewReader(file), int64(len(file)))
}

// residue is the CRC-32C of any bytes that end with their own.
const residue = 0x48674BC7

// readSummed fills data on all cores, as reading a large model is most of loading it.
// Each piece joins the checksum in its turn, while it is still in the cache.
func readSummed(file io.ReaderAt, data []byte) (uint32, error) {
	const size = 4 << 20
	pieces := slices.Collect(slices.Chunk(data, size))
	errs, sums := make([]error, len(pieces)), make([]chan uint32, len(pieces)+1)
	for i := range sums {
		sums[i] = make(chan uint32, 1)
	}
	sums[0] <- 0
	parallel.For(len(pieces), func(i int) {
		_, errs[i] = file.ReadAt(pieces[i], int64(i)*size)
		sums[i+1] <- crc32.Update(<-sums[i], castagnoli, pieces[i])
	})
	return <-sums[len(pieces)], cmp.Or(errs...)
}
