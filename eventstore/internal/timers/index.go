package timers

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// Table is the index. A row's key is a partition and an hour, and its sort key is a time, a timer and an
// entity. Its value counts the tries so far. All of it can be made again from the log.
var Table = storage.TableID{Name: "timers"}

const (
	hour       = int64(time.Hour / time.Millisecond)
	timeDigits = 16
)

// An entry is a row of the index, or a place between rows. It says when to look at an entity, and no more:
// only the entity's state says whether anything is due.
type entry struct {
	ID
	At    int64 `json:"at"` // in Unix milliseconds
	tries int
}

// entryOf rounds up, so that the entry is not reached before its timer is due.
func entryOf(t Timer) entry {
	return entry{ID: t.ID, At: t.Due.Add(time.Millisecond - 1).UnixMilli()}
}

// again returns the entry for the next try. The wait doubles after every eighth, so it stays near an
// eighth of the time that has been waited, and a day's outage costs a timer about 250 rows. Times are
// multiples of the wait, so that two entries of one timer soon meet and become one.
func (e entry) again(now int64) entry {
	wait := int64(250) << min(e.tries/8, 11)
	return entry{ID: e.ID, At: (now/wait + 1) * wait, tries: e.tries + 1}
}

// sort puts a place that names no timer before all entries of its time.
func (e entry) sort() string {
	if e.Name == "" {
		return fmt.Sprintf("%0*d", timeDigits, e.At)
	}
	return fmt.Sprintf("%0*d%q%s", timeDigits, e.At, e.Name, e.Key)
}

func (e entry) endOfHour() int64 { return (e.At/hour + 1) * hour }

func (q *Queue) keyOf(e entry) string { return fmt.Sprintf("%s:%d:%d", q.Log, q.Number, e.At/hour) }

func (q *Queue) rowOf(e entry) storage.Row {
	return storage.Row{Key: q.keyOf(e), Sort: e.sort(), Value: storage.Marshal(e.tries), Version: int64(e.tries + 1)}
}

// scan returns the entries that follow one in its hour, up to and including a time.
func (q *Queue) scan(ctx context.Context, after entry, upTo int64, limit int) ([]entry, error) {
	between := storage.Range{After: after.sort(), Before: entry{At: upTo + 1}.sort(), Limit: limit}
	rows, err := q.Store.Scan(ctx, Table, []string{q.keyOf(after)}, between)
	entries := make([]entry, len(rows))
	for i, row := range rows {
		e := &entries[i]
		if _, err := fmt.Sscanf(row.Sort, "%d%q", &e.At, &e.Name); err != nil {
			return nil, fmt.Errorf("table %s is %w: it has the sort key %.80q", Table.Name, storage.ErrDamaged, row.Sort)
		}
		e.Key, e.tries = row.Sort[timeDigits+len(strconv.Quote(e.Name)):], int(row.Version-1)
	}
	return entries, err
}
