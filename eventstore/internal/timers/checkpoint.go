package timers

import (
	"context"
	"math/rand/v2"
	"strconv"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// progress is how far an owner has come.
type progress struct {
	Slot   int64 `json:"slot"`   // the timers of all commits up to here are in the index
	Cursor entry `json:"cursor"` // every entry up to here was fired, or has a later one
	Clock  int64 `json:"clock"`  // the latest time at which an entry was written
}

// A checkpoint is progress as it is stored. It names the log's last commit, since a firing that a restore
// has undone must not stay behind the cursor.
type checkpoint struct {
	progress
	Head   int64  `json:"head"`
	HeadID string `json:"headId"`

	version int64
}

func (q *Queue) checkpointRow() storage.Row {
	return storage.Row{Key: q.Log + ":checkpoint:" + q.Version, Sort: strconv.Itoa(q.Number)}
}

// load returns the stored checkpoint. If there is none, or the log has lost its head, it returns one
// from which the whole log is indexed.
func (q *Queue) load(ctx context.Context) (checkpoint, error) {
	fresh, row := checkpoint{progress: q.start()}, q.checkpointRow()
	rows, err := q.Store.Get(ctx, Table, []string{row.Key}, []string{row.Sort})
	if err != nil || len(rows) == 0 {
		return fresh, err
	}
	fresh.version = rows[0].Version
	stored := fresh
	if err := q.Refresh(ctx); err != nil || storage.Unmarshal(rows[0].Value, &stored) != nil || stored.Head > q.Head().Slot {
		return fresh, err
	}
	if id, err := q.commitID(ctx, stored.Head); err != nil || id != stored.HeadID {
		return fresh, err
	}
	return stored, nil
}

func (q *Queue) start() progress { return progress{Cursor: entry{At: q.Now().UnixMilli()}} }

// save stores the checkpoint that follows last. Its version takes a random step, so that two owners
// don't give one version two values.
func (q *Queue) save(ctx context.Context, last checkpoint, at progress) (checkpoint, error) {
	next := checkpoint{progress: at, Head: q.Head().Slot, version: last.version + 1 + rand.Int64N(1<<20)}
	var err error
	if next.HeadID, err = q.commitID(ctx, next.Head); err != nil {
		return last, err
	}
	row := q.checkpointRow()
	row.Value, row.Version = storage.Marshal(next), next.version
	if err := q.Store.Put(ctx, Table, []storage.Row{row}); err != nil {
		return last, err
	}
	return next, nil
}

func (q *Queue) commitID(ctx context.Context, slot int64) (string, error) {
	if slot == 0 {
		return "", nil
	}
	page, err := q.Read(ctx, slot, 1)
	if err != nil {
		return "", err
	}
	return page[0].ID, nil
}
