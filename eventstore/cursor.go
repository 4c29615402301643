package eventstore

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Offsets holds, for each partition, the offset of the last event that was seen. A partition that is
// absent is at 0, before its first event.
type Offsets map[int]int64

// ParseOffsets reads the form that String writes, such as "0:41,3:7".
func ParseOffsets(list string) (Offsets, error) {
	offsets := Offsets{}
	for pair := range strings.FieldsFuncSeq(strings.TrimSpace(list), func(r rune) bool { return r == ',' }) {
		left, right, _ := strings.Cut(pair, ":")
		partition, err1 := strconv.ParseUint(strings.TrimSpace(left), 10, 16)
		offset, err2 := strconv.ParseUint(strings.TrimSpace(right), 10, 63)
		if err1 != nil || err2 != nil {
			return nil, fmt.Errorf("%q is not PARTITION:OFFSET, such as 3:7", pair)
		}
		if _, twice := offsets[int(partition)]; twice {
			return nil, fmt.Errorf("partition %d has two offsets", partition)
		}
		offsets[int(partition)] = int64(offset)
	}
	return offsets, nil
}

func (o Offsets) String() string {
	var pairs []string
	for _, partition := range slices.Sorted(maps.Keys(o)) {
		pairs = append(pairs, fmt.Sprintf("%d:%d", partition, o[partition]))
	}
	return strings.Join(pairs, ",")
}

// lag counts the events that lie after o, up to heads.
func (o Offsets) lag(heads Offsets) (events int64) {
	for partition, head := range heads {
		events += max(0, head-o[partition])
	}
	return events
}

func (o Offsets) list(partitions int) []int64 {
	list := make([]int64, partitions)
	for partition := range list {
		list[partition] = o[partition]
	}
	return list
}

// A Cursor is a reader's place in a log. Its zero value is the beginning.
type Cursor struct {
	Epoch   string  `json:"epoch"` // of the log that the offsets came from; empty means any
	Offsets Offsets `json:"offsets"`
	Only    []int   `json:"-"` // the partitions to read; nil means all

	// Last has the id of the event at each offset, where that is known. After a restore, a log has other
	// events at the same offsets, and only their ids show it.
	Last map[int]string `json:"last,omitempty"`
}

// Advance moves the cursor past events. Copies of the cursor stay where they are.
func (c *Cursor) Advance(events []Event) {
	offsets, last := Offsets{}, map[int]string{}
	maps.Copy(offsets, c.Offsets)
	maps.Copy(last, c.Last)
	for _, e := range events {
		c.Epoch, offsets[e.Partition], last[e.Partition] = e.Epoch, e.Offset, e.ID
	}
	c.Offsets, c.Last = offsets, last
}

// Covers reports whether c is at or past other in every partition.
func (c Cursor) Covers(other Cursor) bool {
	for partition, offset := range other.Offsets {
		if c.Offsets[partition] < offset {
			return false
		}
	}
	return true
}

// within fails unless the cursor is a place in the log that has these heads.
func (c Cursor) within(heads Cursor) error {
	if c.Epoch != "" && c.Epoch != heads.Epoch {
		return fmt.Errorf("%w (its epoch is %s)", ErrEpochMismatch, heads.Epoch)
	}
	if !heads.Covers(c) {
		return fmt.Errorf("%w (its heads are %s)", ErrOffsetAhead, heads.Offsets)
	}
	for partition, id := range c.lastIDs() {
		if held := heads.Last[partition]; c.Offsets[partition] == heads.Offsets[partition] && held != "" && held != id {
			return ErrHistoryDiverged
		}
	}
	return nil
}
