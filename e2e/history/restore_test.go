package history_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// A method backs a service up, and returns what restores it once it is stopped.
type method func(t *testing.T, s *systemtest.System, service string) (restore func())

func byExport(t *testing.T, s *systemtest.System, service string) func() {
	file := export(t, s)
	return func() { s.MustRun(t, "restore", file, service, "--store", s.Store) }
}

func byCopying(t *testing.T, s *systemtest.System, service string) func() {
	s.MustRun(t, "stop", service)
	defer s.MustRun(t, "start", service)
	return copyStore(t, s, service)
}

func eachMethod(t *testing.T, test func(*testing.T, *systemtest.System, method)) {
	systems.Each(t, func(t *testing.T, s *systemtest.System) {
		t.Run("export", func(t *testing.T) { test(t, s, byExport) })
		t.Run("copy", func(t *testing.T) { test(t, s, byCopying) })
	})
}

func post(t *testing.T, author apitest.User, word string, n int) (newestFirst []string) {
	for i := range n {
		newestFirst = slices.Insert(newestFirst, 0, author.Post(t, fmt.Sprint(word, " ", author.ID, " ", i)).Message)
	}
	return newestFirst
}

func TestEveryReaderNoticesARestoreThoughTheLogHasGrownPastIt(t *testing.T) {
	eachMethod(t, func(t *testing.T, s *systemtest.System, backUp method) {
		ann, offsets := signUp(t, s), filepath.Join(t.TempDir(), "offsets")
		kept := post(t, ann, "kept", 1)
		restore := backUp(t, s, "chirp")
		post(t, ann, "lost", 4)
		s.MustRun(t, "verify")
		before := events(t, s, "chirp", "--offsets", offsets)

		// The readers are away until the log is longer than it was, so its length tells them nothing.
		for _, service := range []string{"activity", "search", "chirp"} {
			s.MustRun(t, "kill", service)
		}
		restore()
		s.MustRun(t, "start", "chirp")
		ann = anonymous(ann)
		want := slices.Concat(post(t, ann, "new", 8), kept)
		logged := len(s.Log())
		s.MustRun(t, "start", "activity")
		s.MustRun(t, "start", "search")

		wantFailure(t, s, []string{"tail", "chirp", "--no-follow", "--offsets", offsets}, "diverged")
		for _, e := range events(t, s, "chirp") {
			for _, old := range before {
				if e.ID == old.ID && e.Key != old.Key {
					t.Errorf("%s and %s have the id %s", old.Key, e.Key, e.ID)
				}
			}
		}
		testenv.Eventually(t, "the feed and search have the restored history", func() bool {
			found := apitest.Get[[]apitest.Chirp](t, ann.Client, "/api/search/chirps?q="+ann.ID)
			return slices.Equal(apitest.Messages(ann.Feed(t)), want) && slices.Equal(apitest.Messages(found), want)
		})
		s.MustRun(t, "verify")
		wantIn(t, s.Log()[logged:], "starts again from the first event", "diverged")
		wantIn(t, s.MustRun(t, "consumers"), "started again", "diverged")

		// Offsets that the first release's tail stored have no ids, and are taken as they were.
		content, err := os.ReadFile(offsets)
		check(t, err)
		check(t, os.WriteFile(offsets, regexp.MustCompile(`,"last":\{.*?\}`).ReplaceAll(content, nil), 0o600))
		if got := events(t, s, "chirp", "--offsets", offsets); len(got) != 4 {
			t.Errorf("with released offsets, tail printed %d events; want the 4 past them", len(got))
		}
	})
}

func TestCountsFollowALikeLogThatIsRestoredAlone(t *testing.T) {
	eachMethod(t, func(t *testing.T, s *systemtest.System, backUp method) {
		ann, bob := signUp(t, s), signUp(t, s)
		bob.Follow(t, ann.ID)
		first, second := ann.Post(t, "first"), ann.Post(t, "second")
		bob.Like(t, first)
		restore := backUp(t, s, "like")
		ann.Like(t, first)
		ann.Like(t, second)
		s.MustRun(t, "verify")

		s.MustRun(t, "stop", "like")
		restore()
		s.MustRun(t, "start", "like")
		ann, bob = anonymous(ann), anonymous(bob)
		s.MustRun(t, "verify")
		testenv.Eventually(t, "chirp and activity show the restored counts", func() bool {
			shown := slices.Concat(bob.Feed(t), apitest.Get[[]apitest.Chirp](t, bob.Client, "/api/chirps/"+ann.ID))
			return fmt.Sprint(shown[0].Likes, shown[1].Likes, shown[2].Likes, shown[3].Likes) == "0 1 0 1"
		})

		bob.Like(t, second)
		s.MustRun(t, "verify")
		if got := ann.Notifications(t); len(got) != 3 {
			t.Errorf("a follow and two likes made the notifications %+v", got)
		}
	})
}

func TestLosingAWriteAheadLogIsARestoreToo(t *testing.T) {
	s := systems.On(t, "sqlite")
	ann := signUp(t, s)
	kept := post(t, ann, "kept", 1)
	s.MustRun(t, "stop", "chirp/1") // The last process to close a file moves its WAL into it.
	s.MustRun(t, "stop", "chirp/2")
	s.MustRun(t, "start", "chirp")
	post(t, ann, "lost", 2)
	s.MustRun(t, "verify")
	s.MustRun(t, "kill", "chirp")
	check(t, os.Remove(filepath.Join(s.Data, "chirp.db-wal")))
	s.MustRun(t, "start", "chirp")

	ann = anonymous(ann)
	want := slices.Concat(post(t, ann, "new", 3), kept)
	testenv.Eventually(t, "the feed has what the log has", func() bool { return slices.Equal(apitest.Messages(ann.Feed(t)), want) })
	s.MustRun(t, "verify")
}

func TestAMoveWithNothingLostIsSilent(t *testing.T) {
	systems.Each(t, func(t *testing.T, s *systemtest.System) {
		ann, offsets := signUp(t, s), filepath.Join(t.TempDir(), "offsets")
		ann.Like(t, ann.Post(t, "mine"))
		s.MustRun(t, "verify")
		events(t, s, "like", "--offsets", offsets)
		restore, before := byExport(t, s, "like"), consumers(t, s)["activity/like-counts"]
		wantFailure(t, s, []string{"restore", export(t, s), "like", "--store", s.Store}, "like service is running")
		s.MustRun(t, "stop", "like")
		restore()
		s.MustRun(t, "start", "like")

		ann.Like(t, ann.Post(t, "mine too"))
		s.MustRun(t, "verify")
		if got := events(t, s, "like", "--offsets", offsets); len(got) != 1 {
			t.Errorf("tail went on with %d events; want 1", len(got))
		}
		if after := consumers(t, s)["activity/like-counts"]; after.Name == "" || after.Generation != before.Generation {
			t.Errorf("it was %+v, and is %+v", before, after)
		}
	})
}

func TestTheDocumentedRestoresWorkAsWritten(t *testing.T) {
	page, err := os.ReadFile("../../docs/backups.md")
	check(t, err)
	script := func(after string) string {
		return string(regexp.MustCompile("(?s)" + after + ".*?```sh\n(.*?)```").FindSubmatch(page)[1])
	}
	systems.Each(t, func(t *testing.T, s *systemtest.System) {
		binary, err := systemtest.Binary()
		check(t, err)
		folder := t.TempDir()
		check(t, os.Symlink(binary, filepath.Join(folder, "chirper")))
		run := func(script string) {
			t.Helper()
			shell := exec.Command("/bin/sh", "-ec", script)
			shell.Dir, shell.Env = folder, slices.Concat(s.Command().Env, []string{"PATH=" + folder, "CHIRPER_STORE=" + s.Store})
			_, err := systemtest.Output(shell)
			check(t, err)
		}
		ann := signUp(t, s)
		kept := ann.Post(t, "kept")
		run(script("## Exporting"))
		ann.Like(t, kept)
		lost, bob := ann.Post(t, "lost"), signUp(t, s)
		ann = anonymous(ann)

		run(script("For one service,"))
		testenv.Eventually(t, "only the like is lost", func() bool { feed := ann.Feed(t); return len(feed) == 2 && feed[1].Likes == 0 })
		run(script("For all services"))
		ann.Retry(t, "GET", lost.Path(), nil).Want(t, http.StatusNotFound)
		ann.Retry(t, "GET", "/api/users/"+bob.ID, nil).Want(t, http.StatusNotFound)
		if got := apitest.Messages(ann.Feed(t)); !slices.Equal(got, []string{"kept"}) {
			t.Errorf("the feed is %q", got)
		}
	})
}
