package aggregate

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// idHashes has a hash of the command id of each of an entity's first records, in their order. It is part of a
// snapshot. A record has zeros if it has no id, or if a snapshot of format 1 moved its outcome to a row.
type idHashes []byte

const hashBytes = 4

// HashedRecords is how many records have a place in it. Only tests change it.
var HashedRecords int64 = 4096

func hashOf(id string) (hash [hashBytes]byte) {
	binary.BigEndian.PutUint32(hash[:], crc32.ChecksumIEEE([]byte(id)))
	return hash
}

// with adds a record that comes after all that it has.
func (h idHashes) with(seq int64, id string) idHashes {
	hash, skipped := hashOf(id), max(0, int(seq-1)*hashBytes-len(h))
	return append(append(h, make([]byte, skipped)...), hash[:]...)
}

// find returns the numbers of the records that may have an id.
func (h idHashes) find(id string) (seqs []int64) {
	hash := hashOf(id)
	for at := 0; ; at++ {
		next := bytes.Index(h[at:], hash[:])
		if next < 0 {
			return seqs
		}
		if at += next; at%hashBytes == 0 {
			seqs = append(seqs, int64(at/hashBytes+1))
		}
	}
}
