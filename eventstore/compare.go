package eventstore

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"github.com/chirper/chirper/eventstore/spill"
	"github.com/chirper/chirper/internal/retry"
)

// walkTries covers the 20 s or so in which Cassandra has not noticed that a node is gone. Until then
// a read of a whole table times out after 10 s, because it is never sent to a spare replica.
const walkTries = 6

// A comparison holds each stored row against the event whose offset it bears. So a row may be newer than
// the offsets that the consumer had caught up to, but not older.
type comparison struct {
	*Consumer
	generation int
	caughtUp   Offsets
	findings   *spill.Map[finding] // by row
	redacted   bool                // The fold has met an erased event.
	progress   Verification
	problems   Problems
}

// A finding is what a comparison knows of one row.
type finding struct {
	Version  int64  `json:"v,omitempty"` // as stored
	Checksum uint32 `json:"c,omitempty"` // as stored
	Right    bool   `json:"r,omitempty"`
	Fault    string `json:"f,omitempty"` // empty if no event gave it that version

	// The fold's last write, from which a handler may derive the next.
	Offset    int64  `json:"o,omitempty"`
	Low, High int    `json:",omitempty"`
	Value     []byte `json:"d,omitempty"`
}

// A row's name in the findings. No table's name or key has a zero byte.
func (id rowID) name() string { return id.table + "\x00" + id.key + "\x00" + id.sort }

func (v *comparison) run(ctx context.Context) error {
	err := v.read(ctx, func(generation int) (err error) {
		if v.caughtUp, err = v.catchUp(ctx); err != nil {
			return err
		}
		v.generation = generation
		err = v.readRows(ctx)
		for tries := 1; errors.Is(err, ErrUnavailable) && tries < walkTries && retry.Pause(ctx, time.Second); tries++ {
			err = v.readRows(ctx)
		}
		return err
	})
	if err != nil || len(v.schema.Tables) == 0 {
		return err
	}
	if err := v.fold(ctx); err != nil {
		return err
	}
	return v.describe(ctx)
}

// readRows starts the findings afresh.
func (v *comparison) readRows(ctx context.Context) error {
	_ = v.findings.Close()
	v.progress = Verification{Events: Offsets{}.lag(v.caughtUp)}
	v.findings = spill.New[finding](4 * v.progress.Events)
	for _, table := range v.schema.Tables {
		err := v.store.Walk(ctx, TableID{table, v.generation}, func(row Row) {
			if strings.HasPrefix(row.Key, claimPrefix) {
				return
			}
			v.findings.Put(rowID{table, row.Key, row.Sort}.name(), finding{Version: row.Version, Checksum: crc32.ChecksumIEEE(row.Value)})
			if v.progress.Rows++; v.progress.Rows%1000 == 0 {
				v.verifying.Store(new(v.progress))
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// fold runs the handlers over the log as it is now, and checks each row that an event writes.
func (v *comparison) fold(ctx context.Context) error {
	heads, err := v.heads(ctx)
	if err != nil {
		return err
	}
	b := v.newBatch(v.generation, false)
	b.fold = v
	folded := Offsets{}
	return FollowTo(ctx, v.source, Cursor{Epoch: heads.Epoch}, heads.Offsets, func(events []Event) error {
		for _, e := range events {
			if e.Offset <= folded[e.Partition] {
				continue // The fold must not share a handler's weakness for repeats.
			}
			folded[e.Partition], v.redacted = e.Offset, v.redacted || e.Erased
			if err := b.handle(ctx, e); err != nil {
				return err
			}
			for _, id := range b.written {
				v.check(e, id, b.rows[id])
			}
			for id, row := range b.rows {
				if strings.HasPrefix(id.key, claimPrefix) {
					v.findings.Put(id.name(), finding{Right: true, Offset: row.Version})
				}
			}
			clear(b.rows)
		}
		v.progress.Folded = v.progress.Events - folded.lag(v.caughtUp)
		v.verifying.Store(new(v.progress))
		return nil
	})
}

func (v *comparison) check(e Event, id rowID, want pendingRow) {
	f := v.findings.Get(id.name())
	switch {
	case f.Version == want.Version:
		if f.Right = f.Checksum == want.checksum; !f.Right {
			f.Fault = fmt.Sprintf("should be %.200q", want.Value)
		}
	case f.Version < want.Version && e.Offset <= v.caughtUp[e.Partition]:
		f.Right, f.Fault = false, fmt.Sprintf("lacks the %s at offset %d:%d", e.Type, e.Partition, e.Offset)
	case f.Version == 0 && f.Fault == "":
		f.Right = true // It is new since the rows were read.
	}
	f.Offset, f.Low, f.High, f.Value = want.Version, want.low, want.high, want.Value
	v.findings.Put(id.name(), f)
}

// recall returns a row as the fold has written it so far.
func (v *comparison) recall(id rowID) (_ pendingRow, written bool) {
	f := v.findings.Get(id.name())
	return pendingRow{Row{id.key, id.sort, f.Value, f.Offset}, origin{f.Low, f.High, crc32.ChecksumIEEE(f.Value)}}, f.Offset > 0
}

// describe makes a problem of each row that is wrong. It reads the first few again, to say what they hold.
func (v *comparison) describe(ctx context.Context) error {
	// An event may have been redacted after its row was read. Then a later event writes that row again.
	if v.redacted {
		if _, err := v.catchUp(ctx); err != nil {
			return err
		}
	}
	for name, f := range v.findings.All(func(f finding) bool { return !f.Right }) {
		if v.problems.full() {
			v.problems.more++
			continue
		}
		id := strings.SplitN(name, "\x00", 3)
		rows, err := v.store.Get(ctx, TableID{id[0], v.generation}, id[1:2], id[2:])
		if err != nil {
			return err
		}
		now := append(rows, Row{})[0]
		switch {
		case v.redacted && now.Version > f.Version:
			continue
		case f.Fault == "":
			f.Fault = fmt.Sprintf("has version %d, which no event gave it", f.Version)
		case now.Version == f.Version && strings.HasPrefix(f.Fault, "should be"):
			f.Fault = fmt.Sprintf("is %.200q and %s", now.Value, f.Fault)
		}
		v.problems.Addf("row %q %q of table %s %s", id[1], id[2], id[0], f.Fault)
	}
	return nil
}
