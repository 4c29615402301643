package eventstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A restore forks a log: its offsets are used again, for other events. But an id never is. So a cursor
// holds the id of its last event in each partition, and the log compares.

// eventID is EPOCH:PARTITION:OFFSET:NONCE. Events that were stored in format 1 have no nonce.
func (l *Log) eventID(partition int, offset int64, nonce string) string {
	return strings.TrimSuffix(l.epoch+":"+strconv.Itoa(partition)+":"+strconv.FormatInt(offset, 10)+":"+nonce, ":")
}

// lastIDs leaves out an id that names another offset, since a program may set a cursor's offsets by itself.
func (c Cursor) lastIDs() map[int]string {
	ids := maps.Clone(c.Last)
	maps.DeleteFunc(ids, func(partition int, id string) bool {
		return !strings.Contains(id+":", fmt.Sprintf(":%d:%d:", partition, c.Offsets[partition]))
	})
	return ids
}

// checkIDs fails unless the log has these events at these offsets, which must not be past its heads.
func (l *Log) checkIDs(ctx context.Context, offsets Offsets, ids map[int]string) error {
	for partition, id := range ids {
		offset := offsets[partition]
		if offset == 0 {
			continue
		}
		nonce, err := l.partitions[partition].Nonce(ctx, offset)
		if err != nil {
			return err
		} else if l.eventID(partition, offset, nonce) != id {
			return fmt.Errorf("log %s: %w (first seen at %d:%d)", l.Name(), ErrHistoryDiverged, partition, offset)
		}
	}
	return nil
}

// Check returns an error of [LostHistory] unless the cursor is a place in a log as that is now.
func (c Cursor) Check(ctx context.Context, source Source) error {
	heads, err := source.Heads(ctx)
	if err == nil {
		err = c.within(heads)
	}
	c.Only = slices.DeleteFunc(slices.Sorted(maps.Keys(c.lastIDs())), func(p int) bool { return c.Offsets[p] == heads.Offsets[p] })
	if err != nil || len(c.Only) == 0 {
		return err
	}
	accepted := errors.New("accepted")
	if err := source.Follow(ctx, c, func([]Event) error { return accepted }); !errors.Is(err, accepted) {
		return err
	}
	return nil
}
