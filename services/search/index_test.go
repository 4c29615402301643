package search

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// Only the offsets keep a repeated post from undoing its deletion.
func TestEventsThatComeAgainAreAppliedOnce(t *testing.T) {
	w := newWorld(t)
	w.delete(w.post("wren", "owl one"))
	w.post("wren", "owl two")
	w.chirps.deliver = func(_ context.Context, events []eventstore.Event, receive func([]eventstore.Event) error) error {
		return receive(slices.Concat(events, events[:1]))
	}
	i := w.start()
	i.wantFound("owl", "owl two")
}

func TestTwoInstancesCanShareAFile(t *testing.T) {
	w := newWorld(t)
	old, fresh := w.start(), w.start()
	for n := range 40 {
		if chirp := w.post(fmt.Sprint("bird", n%7), "owl"); n > 0 {
			w.delete(chirp)
		}
	}
	old.verified().Stop()
	w.post("wren", "owl again")
	fresh.verified().wantFound("owl", "owl again", "owl")
}

// hold lets only a log's first event through, until release is called.
func (f *feed) hold() (release func()) {
	released := make(chan struct{})
	f.deliver = func(ctx context.Context, events []eventstore.Event, receive func([]eventstore.Event) error) error {
		if events[0].Offset == 1 {
			if err := receive(events[:1]); err != nil {
				return err
			}
		}
		select {
		case <-released:
			return receive(events)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return func() { close(released) }
}

func (i instance) awaitStale(want ...string) {
	i.t.Helper()
	kittest.Eventually(i.t, fmt.Sprint("a stale answer with ", want), func() bool {
		answer := i.Do("GET", chirpsAt("owl"), nil).Want(200)
		return answer.Header.Get("Chirper-Stale") == "true" && fmt.Sprint(messages(decode[[]chirpapi.ChirpPosted](answer))) == fmt.Sprint(want)
	})
}

func TestItServesWhatItHasAndSaysWhenItIsBehind(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.post("wren", "owl one")
	w.post("wren", "owl two")
	release := w.chirps.hold()
	i := w.start()
	i.awaitStale("owl one")
	if status := i.Service.Projections[0].Status(t.Context()); status.State != "catching-up" || status.Lag != 1 {
		t.Errorf("its status is %+v", status)
	}
	i.Get("/api/search/users?q=wren", new(any)) // The other index is not stale.
	release()
	i.wantFound("owl", "owl two", "owl one")
}

func TestItNoticesFallingBehindAndHonoursChirperAfter(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.post("wren", "owl one")
	release := w.chirps.hold()
	i := w.start()
	i.wantFound("owl", "owl one")
	w.post("wren", "owl two")
	author := i.With("Chirper-After", w.chirps.written)
	if answer := author.Do("GET", chirpsAt("two"), nil); answer.Header.Get("Chirper-Stale") != "true" {
		t.Errorf("an answer without the write is not stale: %s", answer)
	}
	i.awaitStale("owl one")

	release()
	if found := get[[]chirpapi.ChirpPosted](author, chirpsAt("two")); len(found) != 1 {
		t.Errorf("found %+v", found)
	}
}

func TestARestartGoesOnFromItsOffsets(t *testing.T) {
	w := newWorld(t)
	w.post("wren", "owl one")
	w.start().verified().Stop()
	w.post("wren", "owl two")
	w.chirps.deliver = func(_ context.Context, events []eventstore.Event, receive func([]eventstore.Event) error) error {
		if events[0].Offset != 2 {
			t.Errorf("it read from offset %d", events[0].Offset)
		}
		return receive(events)
	}
	w.start().wantFound("owl", "owl two", "owl one")
}

func TestDeletingTheFileBuildsItAgain(t *testing.T) {
	w := newWorld(t)
	w.post("wren", "owl one")
	w.start().verified().Stop()
	remove := func() {
		if err := os.Remove(w.file); err != nil {
			t.Fatal(err)
		}
	}
	remove()
	i := w.start().verified()
	i.wantFound("owl", "owl one")

	remove() // while it runs, which leaves its write-ahead log behind
	kittest.Eventually(t, "a new file", func() bool { _, err := os.Stat(w.file); return err == nil })
	w.post("wren", "owl two")
	i.verified().wantFound("owl", "owl two", "owl one")
}

func TestADamagedFileIsRefusedWithTheRemedy(t *testing.T) {
	w := newWorld(t)
	if err := os.WriteFile(w.file, bytes.Repeat([]byte("rubbish"), 1000), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), Needs{File: w.file}); err == nil || !strings.Contains(err.Error(), "delete it") {
		t.Errorf("got %v", err)
	}
}

func TestAReplacedLogIsIndexedAgainLoudly(t *testing.T) {
	w := newWorld(t)
	w.post("wren", "owl of old")
	w.start().verified().Stop()
	w.chirps.wipe()
	w.post("wren", "owl anew")

	var logged bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&logged, nil)))
	i := w.start().verified()
	i.wantFound("owl", "owl anew")
	if i.Stop(); !strings.Contains(logged.String(), `level=ERROR msg="the log is not the one that was indexed`) {
		t.Errorf("it logged %q", logged.String())
	}
}

func TestAnEventThatCannotBeReadShowsAsFailing(t *testing.T) {
	w := newWorld(t)
	w.chirps.add("wren", garbled{7})
	index := w.start().Service.Projections[0]
	kittest.Eventually(t, "a failing index", func() bool {
		status := index.Status(t.Context())
		return status.State == "failing" && strings.Contains(status.Error, "ChirpPosted at offset")
	})
}

func TestVerifyFindsEachKindOfDamage(t *testing.T) {
	w := newWorld(t)
	w.post("wren", "owl")
	for damage, want := range map[string]string{
		`DELETE FROM chirps`:                                                                "is missing",
		`UPDATE chirps SET body = '{}'`:                                                     "should be",
		`UPDATE chirps SET tags = 'bats'`:                                                   "should be",
		`UPDATE chirps_terms SET terms = 'bat'`:                                             "should be",
		`INSERT INTO chirps VALUES (1, 'ghost', '{}', '', ` + version + `)`:                 "should not be there",
		`INSERT INTO chirps_terms (rowid, terms) VALUES (1, '')`:                            "belong to nothing",
		`UPDATE chirps_terms SET terms = 'bat'; UPDATE chirps_terms_content SET c0 = 'owl'`: "fts5",
	} {
		w.file += "+"
		i := w.start().verified()
		db, err := sql.Open("sqlite", w.file)
		if err == nil {
			_, err = db.ExecContext(t.Context(), damage)
		}
		if err != nil || db.Close() != nil {
			t.Fatal(err)
		}
		if verdict := i.Service.Projections[0].Verify(t.Context()); verdict.OK || !strings.Contains(strings.ToLower(fmt.Sprint(verdict.Problems)), want) {
			t.Errorf("after %s: %+v", damage, verdict)
		}
	}
}
