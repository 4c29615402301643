package probe_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/probe"
	"github.com/chirper/chirper/internal/ops/seed"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func failures(results []probe.Result) (names []string) {
	for _, result := range results {
		if !result.OK {
			names = append(names, result.Name)
		}
	}
	return names
}

func TestAnAccountCanBeKnownOnlyFromTheSecret(t *testing.T) {
	own, other, sibling := probe.NewAccount("probe-crane", "one"), probe.NewAccount("probe-crane", "two"), probe.NewAccount("probe-egret", "one")
	if own != probe.NewAccount("probe-crane", "one") || own.ID == other.ID || own.Password == other.Password ||
		strings.HasSuffix(sibling.ID, strings.TrimPrefix(own.ID, "probe-crane")) {
		t.Errorf("%v, %v and %v", own, other, sibling)
	}
}

func TestProber(t *testing.T) {
	system := systemtest.Start(t, "--no-seed")
	prober, visitor := probe.New(system.URL, "a secret"), apitest.New(system.URL)
	awaitFailures := func(t *testing.T, want ...string) {
		t.Helper()
		testenv.Eventually(t, "the failures to be "+strings.Join(want, ", "), func() bool { return slices.Equal(failures(prober.Run(t.Context())), want) })
	}
	events := func(log, text string) int { return strings.Count(system.MustRun(t, "tail", log, "--no-follow"), text) }

	if results := prober.Run(t.Context()); len(results) == 0 || len(failures(results)) != len(results) {
		t.Errorf("before Prepare: %v", results)
	}
	if err := prober.Prepare(t.Context()); err != nil {
		t.Fatal(err)
	}

	t.Run("writes are real, and are taken back", func(t *testing.T) {
		for range 6 {
			awaitFailures(t)
		}
		for log, types := range map[string][]string{"chirp": {"ChirpPosted", "ChirpDeleted"}, "like": {"ChirpLiked", "ChirpUnliked"}, "friend": {"FriendAdded", "FriendRemoved"}} {
			if done, undone := events(log, types[0]), events(log, types[1]); undone < 2 || done-undone > 2 {
				t.Errorf("%d %s and %d %s", done, types[0], undone, types[1])
			}
		}
	})

	t.Run("the seed still runs", func(t *testing.T) {
		present, err := seed.Run(t.Context(), system.URL, eventstore.Dial(system.URL, "like", system.Token(t, "streams")))
		if !present || err != nil {
			t.Errorf("Plant: %v, %v", present, err)
		}
	})

	t.Run("another prober takes the accounts over and tidies up", func(t *testing.T) {
		crane := probe.NewAccount("probe-crane", "a secret")
		writer := visitor.SignIn(t, crane.ID, crane.Password)
		left := writer.Post(t, "left behind")
		apitest.Get[any](t, writer.Client, "/api/chirps/"+crane.ID)
		if err := probe.New(system.URL, "a secret").Prepare(t.Context()); err != nil {
			t.Fatal(err)
		}
		visitor.Do(http.MethodGet, left.Path(), nil).Want(t, http.StatusNotFound)
	})

	t.Run("traffic starts, and carries on without friend", func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan struct{})
		go func() { prober.Traffic(ctx); close(ended) }()
		defer func() { stop(); <-ended }()
		testenv.Eventually(t, "a like", func() bool { return events("like", `"likerId":"demo-`) > 0 })
		testenv.Eventually(t, "a reply and a repost", func() bool {
			return events("chirp", `"replyTo":{"userId":"demo-`) > 0 && events("chirp", `"reposterId":"demo-`) > 0
		})

		system.MustRun(t, "kill", "friend")
		awaitFailures(t, probe.Profile, probe.Follow, probe.SignIn)
		before := events("like", `"likerId":"demo-`)
		testenv.Eventually(t, "another like", func() bool { return events("like", `"likerId":"demo-`) > before })
	})
}
