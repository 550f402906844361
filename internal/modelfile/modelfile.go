// Package modelfile frames a ranker's state as one versioned, checksummed file.
// docs/formats.md gives the layout.
package modelfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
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

// Parse checks a whole file, and returns its ranker's name and state.
func Parse(file []byte) (ranker string, state []byte, err error) {
	if !bytes.HasPrefix(file, []byte(magic)) {
		return "", nil, ErrNotModel
	}
	var head header
	start, err := binary.Decode(file, binary.LittleEndian, &head)
	if err != nil {
		return "", nil, fmt.Errorf("%w: it ends inside its header", ErrDamaged)
	}
	if head.Version > Version {
		return "", nil, fmt.Errorf("%w: its format is %d, and this one reads up to %d; upgrade firsthop", ErrNewer, head.Version, Version)
	}
	end := len(file) - crc32.Size
	if end < start || uint64(end-start) != head.Size {
		return "", nil, fmt.Errorf("%w: it has %d bytes and should have %d", ErrDamaged, len(file), uint64(start+crc32.Size)+head.Size)
	}
	if crc32.Checksum(file[:end], castagnoli) != binary.LittleEndian.Uint32(file[end:]) {
		return "", nil, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	return string(bytes.TrimRight(head.Ranker[:], "\x00")), file[start:end], nil
}
