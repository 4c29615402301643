package search

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit/kittest"
)

// backUp returns a function that takes the log back to how it is now.
func (f *feed) backUp() (restore func()) {
	var backup bytes.Buffer
	if err := eventstore.Export(f.t.Context(), &backup, map[string]eventstore.Store{f.name: f.store}, func(int64) {}); err != nil {
		f.t.Fatal(err)
	}
	return func() {
		store := memory.New()
		if err := eventstore.Import(f.t.Context(), &backup, map[string]eventstore.Store{f.name: store}, func(int64) {}); err != nil {
			f.t.Fatal(err)
		}
		f.open(store)
	}
}

// postAll writes to one partition, so after a restore it reuses offsets.
func (w *world) postAll(messages ...string) {
	for _, message := range messages {
		w.post("wren", message)
	}
}

func TestARestoredLogIsIndexedAgain(t *testing.T) {
	for _, c := range []struct {
		since []string
		cause error
	}{
		{[]string{"owl 3"}, eventstore.ErrOffsetAhead},
		{[]string{"owl 3", "owl 3"}, eventstore.ErrHistoryDiverged},
		{[]string{"owl 3", "owl 3", "owl 3"}, eventstore.ErrHistoryDiverged},
	} {
		t.Run(fmt.Sprint(len(c.since), " in place of 2"), func(t *testing.T) {
			w := newWorld(t)
			w.postAll("owl 1")
			restore := w.chirps.backUp()
			w.postAll("owl 2", "owl 2")
			w.start().verified().Stop()
			restore()
			w.postAll(c.since...)

			release := w.chirps.hold()
			i := w.start()
			if answer := i.Do("GET", chirpsAt("owl"), nil); answer.Header.Get("Chirper-Stale") != "true" {
				t.Errorf("its first answer is not stale: %s", answer)
			}
			i.awaitStale("owl 1")
			if s := i.chirpStatus(); s.State != "rebuilding" || s.Restarted == nil || !strings.Contains(s.Restarted.Error, c.cause.Error()) {
				t.Errorf("its status is %+v", s)
			}
			release()
			i.verified().wantFound("owl", append(c.since, "owl 1")...)
			i.Stop()
			if s := w.start().chirpStatus(); s.State != "running" || s.Restarted == nil || s.Generation != 1 {
				t.Errorf("after a restart its status is %+v", s)
			}
		})
	}
}

func (i instance) chirpStatus() eventstore.Status {
	return i.Service.Projections[0].Status(i.t.Context())
}

// The reader is still on the old log, so only Verify can notice.
func TestVerifyJustAfterARestoreWaitsForTheNewIndex(t *testing.T) {
	w := newWorld(t)
	restore := w.chirps.backUp()
	w.postAll("owl 1")
	old := w.chirps.entities
	i := w.start().verified()
	restore()
	w.postAll("owl 2")

	verdict := make(chan eventstore.Verdict)
	go func() { verdict <- i.Service.Projections[0].Verify(context.WithoutCancel(t.Context())) }()
	kittest.Eventually(t, "a rebuild", func() bool { return i.chirpStatus().State == "rebuilding" })
	w.chirps.entities = old
	w.post("finch", "owl that comes late from the old log")
	if v := <-verdict; !v.OK {
		t.Errorf("%+v", v)
	}
	i.wantFound("owl", "owl 2")
}

func TestAFileWithoutIDsGoesOnFromItsOffsets(t *testing.T) {
	w := newWorld(t)
	w.postAll("owl 1")
	w.start().verified().Stop()
	db, err := sql.Open("sqlite", w.file)
	if err == nil {
		_, err = db.ExecContext(t.Context(), `DROP TABLE histories`)
	}
	if err != nil || db.Close() != nil {
		t.Fatal(err)
	}
	w.postAll("owl 2")
	i := w.start().verified()
	if i.wantFound("owl", "owl 2", "owl 1"); i.chirpStatus().Restarted != nil {
		t.Errorf("its status is %+v", i.chirpStatus())
	}
}

func TestAnIndexOfAnotherVersionIsBuiltAgain(t *testing.T) {
	w := newWorld(t)
	w.postAll("ёлка")
	w.start().verified().Stop()
	db, err := sql.Open("sqlite", w.file+"?_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	const asTheFirstReleaseWrote = `PRAGMA user_version = 0; DROP TABLE histories; UPDATE chirps_terms SET terms = 'ёлка';
		ALTER TABLE chirps DROP COLUMN version; ALTER TABLE people DROP COLUMN version`
	if _, err := db.Exec(asTheFirstReleaseWrote); err != nil {
		t.Fatal(err)
	}
	w.start().verified().wantFound("елка", "ёлка")
	if _, err := db.Exec(`INSERT OR IGNORE INTO chirps VALUES (1, 'key', '{}', '')`); err == nil {
		t.Error("a process of the first release can still add rows")
	}
}

func TestAnIndexThatCannotBeEmptiedSaysSo(t *testing.T) {
	w := newWorld(t)
	restore := w.chirps.backUp()
	w.postAll("owl")
	w.start().verified().Stop()
	restore()
	w.postAll("lark") // The offsets are the same as before.

	db, err := sql.Open("sqlite", w.file+"?_pragma=busy_timeout(5000)")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TRIGGER full BEFORE INSERT ON offsets BEGIN SELECT RAISE(FAIL, 'no room'); END`); err != nil {
		t.Fatal(err)
	}
	i := w.start()
	kittest.Eventually(t, "the failure", func() bool {
		s := i.chirpStatus()
		return s.State == "failing" && strings.Contains(s.Error, "no room")
	})
	if response := i.Do("GET", chirpsAt("owl"), nil); response.Header.Get("Chirper-Stale") != "true" {
		t.Errorf("a response from the lost history is not stale: %s", response)
	}
	if _, err := db.Exec(`DROP TRIGGER full`); err != nil {
		t.Fatal(err)
	}
	i.verified().wantFound("owl")
	if s := i.chirpStatus(); s.State != "running" {
		t.Errorf("afterwards its status is %+v", s)
	}
}
