package journal

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

const (
	recordsPerStep = 256
	slotsPerStep   = 4096
)

// A Sweep reads a partition through, and works on the records that it picks. It stores a checkpoint after
// each step, so any process goes on where another stopped. A step may be done twice.
type Sweep struct {
	Partition *Partition
	Name      string // of its checkpoint
	Pick      func(Record) bool
	Work      func(context.Context, []Record) error

	done, stored int64 // slots
}

// A sweepCheckpoint has its commit's id, so that one from another history is noticed.
type sweepCheckpoint struct {
	Slot int64  `json:"slot"`
	ID   string `json:"id"`
}

// Run goes on up to the head as this process knows it. One goroutine at a time may call it.
func (s *Sweep) Run(ctx context.Context) error {
	p := s.Partition
	head := p.Head().Slot
	if s.done < head && (s.done == 0 || !p.Recent(s.done)) {
		if err := s.load(ctx); err != nil {
			return err
		}
	}
	var picked []Record
	for read := s.done; read < head; {
		page, err := p.Read(ctx, read+1, int(min(PageOfCommits, head-read)))
		if err != nil {
			return err
		}
		for _, c := range page {
			for _, rec := range c.Records {
				if s.Pick(rec) {
					picked = append(picked, rec)
				}
			}
			if read = c.Slot; len(picked) >= recordsPerStep || read-s.stored >= slotsPerStep || read == head {
				if err := s.step(ctx, picked, c); err != nil {
					return err
				}
				picked = nil
			}
		}
	}
	return nil
}

func (s *Sweep) step(ctx context.Context, picked []Record, last *Commit) error {
	if len(picked) > 0 {
		if err := s.Work(ctx, picked); err != nil {
			return err
		}
	}
	if len(picked) > 0 || last.Slot-s.stored >= slotsPerStep {
		row := s.row()
		row.Value, row.Version = storage.Marshal(sweepCheckpoint{last.Slot, last.ID}), last.Slot
		if err := s.Partition.Store.Put(ctx, offsetsTable, []storage.Row{row}); err != nil {
			return err
		}
		s.stored = last.Slot
	}
	s.done = last.Slot
	return nil
}

func (s *Sweep) row() storage.Row {
	return storage.Row{Key: "sweep:" + s.Partition.Log + ":" + s.Name, Sort: strconv.Itoa(s.Partition.Number)}
}

func (s *Sweep) load(ctx context.Context) error {
	p, row := s.Partition, s.row()
	rows, err := p.Store.Get(ctx, offsetsTable, []string{row.Key}, []string{row.Sort})
	if err != nil || len(rows) == 0 {
		return err
	}
	var stored sweepCheckpoint
	if err := json.Unmarshal(rows[0].Value, &stored); err != nil {
		return err
	}
	page, err := p.Fetch(ctx, stored.Slot, 1)
	if len(page) > 0 && page[0].ID == stored.ID {
		s.done, s.stored = max(s.done, stored.Slot), stored.Slot
	}
	return err
}
