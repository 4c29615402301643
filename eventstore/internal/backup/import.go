package backup

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

const (
	maxLine         = 32 << 20
	parallelAppends = 2 // Consecutive slots share a Cassandra partition, so more would only contend in Paxos.
)

// Choose returns the stores for those of a file's logs that are to be imported.
type Choose func(logs []string) (map[string]storage.Store, error)

// Import is eventstore.ImportSome.
func Import(ctx context.Context, r io.Reader, choose Choose, progress func(events int64)) error {
	im := &importer{choose: choose, progress: progress, heads: map[storage.Slot]journal.Position{}}
	im.appends, im.appending = errgroup.WithContext(ctx)
	im.appends.SetLimit(parallelAppends)
	err := im.read(r)
	if err = cmp.Or(im.appends.Wait(), err); err != nil {
		return err
	}
	return im.finish(ctx)
}

type importer struct {
	choose    Choose
	progress  func(int64)
	appends   *errgroup.Group
	appending context.Context

	stores                 map[string]storage.Store
	logs                   map[string]journal.Meta
	heads                  map[storage.Slot]journal.Position // by log and partition
	commits, events, blobs int64
	ended                  bool
}

func (im *importer) read(r io.Reader) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	number := 0
	for lines.Scan() {
		number++
		if text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))); len(text) > 0 {
			if err := cmp.Or(im.appending.Err(), im.take(text)); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	switch {
	case lines.Err() != nil:
		return fmt.Errorf("line %d: %w", number+1, lines.Err())
	case im.logs == nil:
		return errors.New("the file is empty")
	case !im.ended:
		return fmt.Errorf("the file is cut off after line %d", number)
	}
	return nil
}

func (im *importer) take(text []byte) error {
	var l line
	if err := json.Unmarshal(text, &l); err != nil {
		return fmt.Errorf("it is damaged or cut off: %w", err)
	}
	switch {
	case im.logs == nil && l.Logs == nil:
		return errors.New("it is not the header of an export")
	case l.Check != l.checksum():
		return errors.New("it is damaged: its check does not match")
	case im.ended:
		return errors.New("it comes after the end of the export")
	case im.logs == nil:
		return im.begin(l.Logs)
	case l.Blob != nil:
		return im.addBlob(l.Blob)
	case l.Commits == nil:
		return im.add(l)
	case *l.Commits != im.commits:
		return fmt.Errorf("the export had %d commits and the file has %d: lines are missing", *l.Commits, im.commits)
	case l.Blobs != im.blobs:
		return fmt.Errorf("the export had %d blobs and the file has %d: lines are missing", l.Blobs, im.blobs)
	}
	im.ended = true
	return nil
}

// begin looks at every store before it marks any.
func (im *importer) begin(logs map[string]journal.Meta) (err error) {
	im.logs = logs
	for name, m := range logs {
		if err := m.Usable(); err != nil {
			return fmt.Errorf("log %s: %w", name, err)
		}
	}
	if im.stores, err = im.choose(slices.Sorted(maps.Keys(logs))); err != nil {
		return err
	}
	resumed, occupied := false, ""
	for _, name := range slices.Sorted(maps.Keys(im.stores)) {
		fresh, found := logs[name]
		if !found {
			return fmt.Errorf("the file has no log %s", name)
		}
		old, err := journal.ReadMeta(im.appending, im.stores[name], name)
		switch {
		case err != nil:
			return err
		case old == nil:
		case old.Epoch != fresh.Epoch:
			return errNotEmpty(name)
		case old.Importing:
			resumed = true
		default:
			occupied = name // unless an import failed between finishing one log and the next
		}
	}
	if occupied != "" && !resumed {
		return errNotEmpty(occupied)
	}
	for name := range im.stores {
		m := logs[name]
		m.Importing = true
		if held, err := journal.AppendMeta(im.appending, im.stores[name], name, 1, m); err != nil {
			return err
		} else if !bytes.Equal(storage.Marshal(held), storage.Marshal(m)) {
			return errNotEmpty(name)
		}
	}
	return nil
}

func errNotEmpty(log string) error {
	return fmt.Errorf("the store is not empty, as it has a log %s: import into a new one", log)
}

func (im *importer) add(l line) error {
	partition := storage.Slot{Log: l.Log, Partition: l.Partition}
	head := im.heads[partition]
	if l.Partition < 0 || l.Partition >= im.logs[l.Log].Partitions {
		return errors.New("it belongs to no partition that the header names")
	}
	if l.Slot != head.Slot+1 {
		return fmt.Errorf("it has slot %d where %d is due: lines are missing, repeated or out of order", l.Slot, head.Slot+1)
	}
	c, err := journal.Decode(l.Slot, l.Commit)
	if err != nil {
		return err
	}
	if err := fits(c, l.Partition, im.logs[l.Log].Partitions, head.Offset); err != nil {
		return err
	}
	if im.heads[partition], im.commits = c.End(), im.commits+1; im.stores[l.Log] == nil {
		return nil
	}
	im.events += c.End().Offset - head.Offset
	im.progress(im.events)

	// Nothing reads the log yet, so its slots may be filled in any order.
	im.appends.Go(func() error {
		ctx, cancel := context.WithTimeout(im.appending, 6*storage.Timeout)
		defer cancel()
		holder, err := (&journal.Partition{Store: im.stores[l.Log], Log: l.Log, Number: l.Partition}).Propose(ctx, c, nil)
		if err == nil && holder.ID != c.ID {
			return errNotEmpty(l.Log)
		}
		return err
	})
	return nil
}

// fits fails unless a writer could have put the commit in this partition, after this offset. A line's
// check can't tell that: a tool that edits an export computes it anew.
func fits(c *journal.Commit, partition, partitions int, offset int64) error {
	for _, rec := range c.Records {
		if !storage.ValidKey(rec.Key) || journal.PartitionOf(rec.Key, partitions) != partition || rec.Seq < 1 {
			return fmt.Errorf("record %d of the key %.60q does not belong in partition %d", rec.Seq, rec.Key, partition)
		}
		for _, e := range rec.Events {
			if e.Offset == 0 {
				continue // It is private.
			}
			if offset++; e.Offset != offset {
				return fmt.Errorf("it has an event at offset %d where %d is due", e.Offset, offset)
			}
		}
		if rec.Offset != offset {
			return fmt.Errorf("it has a record that ends at offset %d where %d is due", rec.Offset, offset)
		}
	}
	if end := c.End().Offset; end != offset {
		return fmt.Errorf("it ends at offset %d where %d is due", end, offset)
	}
	return nil
}

func (im *importer) finish(ctx context.Context) error {
	for name, store := range im.stores {
		partitions, err := journal.Open(ctx, store, name, im.logs[name].Partitions)
		if err != nil {
			return err
		}
		for _, p := range partitions {
			if p.Head() != im.heads[storage.Slot{Log: name, Partition: p.Number}] {
				return errNotEmpty(name) // An import of a later export of the same log got further.
			}
		}
		if err := journal.UpdateIndexes(ctx, partitions); err != nil {
			return err
		}
	}
	for name, store := range im.stores {
		if _, err := journal.AppendMeta(ctx, store, name, 2, im.logs[name].Current()); err != nil {
			return err
		}
	}
	return nil
}
