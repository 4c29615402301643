package aggregate

import "hash/crc32"

// An idFilter is a Bloom filter of command ids, which spares most new commands a look for their outcome.
// It is part of a snapshot. With thousands of ids it fills up, and then only stops saving queries.
type idFilter []byte

const filterBits = 1 << 13

func filterPlaces(id string) [2]uint32 {
	hash := crc32.ChecksumIEEE([]byte(id))
	return [2]uint32{hash % filterBits, hash >> 16 % filterBits}
}

func (f idFilter) with(id string) idFilter {
	if len(f) == 0 {
		f = make(idFilter, filterBits/8)
	}
	for _, bit := range filterPlaces(id) {
		f[bit/8] |= 1 << (bit % 8)
	}
	return f
}

func (f idFilter) mayHave(id string) bool {
	for _, bit := range filterPlaces(id) {
		if len(f) == 0 || f[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}
