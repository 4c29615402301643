// Package backup writes logs to a file of JSON lines, and reads them back.
package backup

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/journal"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// A line is one of an export file, which has a header, every commit and blob, and an end.
type line struct {
	Logs map[string]journal.Meta `json:"logs,omitempty"` // the header

	Log       string          `json:"log,omitempty"`
	Partition int             `json:"partition,omitempty"`
	Slot      int64           `json:"slot,omitempty"`
	Commit    json.RawMessage `json:"commit,omitempty"`

	Blob *blob `json:"blob,omitempty"`

	// The end says how many there were.
	Commits *int64 `json:"commits,omitempty"`
	Blobs   int64  `json:"blobs,omitempty"`

	// Check catches damage that leaves the line valid JSON.
	Check uint32 `json:"check"`
}

func (l line) checksum() uint32 {
	l.Check = 0
	return crc32.ChecksumIEEE(storage.Marshal(l))
}

// Export is eventstore.Export.
func Export(ctx context.Context, w io.Writer, stores map[string]storage.Store, progress func(events int64)) error {
	header := line{Logs: map[string]journal.Meta{}}
	for name, store := range stores {
		m, err := journal.ReadMeta(ctx, store, name)
		if err == nil && m == nil {
			err = errors.New("the store has no such log: check that it is the right one")
		}
		if err == nil {
			err = m.Usable()
		}
		if err != nil {
			return fmt.Errorf("log %s: %w", name, err)
		}
		m.Adopted = 0 // It is this store that was adopted, and not each copy.
		header.Logs[name] = *m
	}

	// All ends are found first. So writers can't keep the export from ending, and the logs are cut at nearly one time.
	var ends []end
	for _, name := range slices.Sorted(maps.Keys(stores)) {
		for number := range header.Logs[name].Partitions {
			p := &journal.Partition{Store: stores[name], Log: name, Number: number}
			last, err := p.FindEnd(ctx)
			if err != nil {
				return fmt.Errorf("log %s: %w", name, err)
			}
			ends = append(ends, end{p, last})
		}
	}

	e := &exporter{out: bufio.NewWriter(w), progress: progress}
	if err := e.write(header); err != nil {
		return err
	}
	for len(ends) > 0 {
		if err := e.partition(ctx, ends[0].partition, ends[0].last); err != nil {
			return err
		}
		ends[0], ends = end{}, ends[1:] // A partition holds its recent commits.
	}
	if err := e.write(line{Commits: &e.commits, Blobs: e.blobs}); err != nil {
		return err
	}
	return e.out.Flush()
}

type end struct {
	partition *journal.Partition
	last      journal.Commit // only its slot and id
}

type exporter struct {
	out                    *bufio.Writer
	progress               func(int64)
	commits, events, blobs int64
}

// partition goes on past the last commit if an erasure has overtaken it, until it has that erasure too. Otherwise an
// import would give an entity that has lost its text and doesn't know why.
func (e *exporter) partition(ctx context.Context, p *journal.Partition, last journal.Commit) error {
	redacted := map[string]bool{} // the entities whose erasure is still to come
	goesOn := func() bool { return p.Head().Slot < last.Slot || len(redacted) > 0 }
	for before := e.events; goesOn(); {
		page, err := p.Fetch(ctx, p.Head().Slot+1, journal.PageOfCommits)
		if err != nil || len(page) == 0 && p.Head().Slot >= last.Slot {
			return err
		}
		if len(page) == 0 || slices.ContainsFunc(page, func(c *journal.Commit) bool { return c.Slot == last.Slot && c.ID != last.ID }) {
			return fmt.Errorf("log %s lost commits during the export: it was restored or emptied meanwhile", p.Log)
		}
		for ; len(page) > 0 && goesOn(); page = page[1:] {
			if err := e.commit(ctx, p, page[0]); err != nil {
				return err
			}
			for _, rec := range page[0].Records {
				if rec.Erased {
					redacted[rec.Key] = true
				} else if rec.Erases() {
					delete(redacted, rec.Key)
				}
			}
		}
		e.events = before + p.Head().Offset
		e.progress(e.events)
	}
	return nil
}

func (e *exporter) commit(ctx context.Context, p *journal.Partition, c *journal.Commit) error {
	if err := e.write(line{Log: p.Log, Partition: p.Number, Slot: c.Slot, Commit: c.Encode()}); err != nil {
		return err
	}
	if err := e.writeBlobs(ctx, p, c); err != nil {
		return err
	}
	p.Advance(c)
	e.commits++
	return nil
}

func (e *exporter) write(l line) error {
	l.Check = l.checksum()
	_, err := e.out.Write(append(storage.Marshal(l), '\n'))
	return err
}
