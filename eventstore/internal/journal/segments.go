package journal

import (
	"fmt"
	"hash/crc32"
)

// All rows of one key are one Cassandra partition, which must not grow for ever. So an entity's rows in
// the index are cut into segments, each with a key of its own. Few entities outgrow segment 0, which also
// has the snapshot. Format 1 put everything there, so each read looks there too. This file is part of the
// stored format.

// SegmentRecords is how many records share a segment. Only tests change it.
var SegmentRecords int64 = 1 << 15

func segmentOf(seq int64) int64 { return (seq - 1) / SegmentRecords }

// RowKey is the key of an entity's segment 0.
func (p *Partition) RowKey(entity string) string { return p.Log + ":" + entity }

func (p *Partition) segmentKey(entity string, segment int64) string {
	if segment == 0 {
		return p.RowKey(entity)
	}
	return fmt.Sprintf("%s#%d:%s", p.Log, segment, entity)
}

// recordKeys returns the keys that may have the records from first to last.
func (p *Partition) recordKeys(entity string, first, last int64) []string {
	keys := []string{p.RowKey(entity)}
	for segment := max(1, segmentOf(first)); segment <= segmentOf(last); segment++ {
		keys = append(keys, p.segmentKey(entity, segment))
	}
	return keys
}

// OutcomeKeys returns the keys that may have a command's outcome, for an entity with seq records. A snapshot
// moves it to the last of them.
//
// An outcome is looked up by its id alone, and it would take too long to try every segment. So segments
// form tiers that double in size (0, 1, 2 to 3, 4 to 7, …), and a hash of the id picks one in each tier.
func (p *Partition) OutcomeKeys(entity, id string, seq int64) []string {
	keys, hash := []string{p.RowKey(entity)}, int64(crc32.ChecksumIEEE([]byte(id)))
	for size := int64(1); size <= segmentOf(seq); size *= 2 {
		keys = append(keys, p.segmentKey(entity, size+hash%size))
	}
	return keys
}
