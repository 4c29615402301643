package lab_test

import (
	"context"
	"errors"
	"net"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

type consumer struct {
	Name, State, Error string
	Lag, Generation    int
	Controllable       bool
	Owners             map[int]string
	Skipped            []struct{ Type, Error string }
}

func awaitConsumer(t *testing.T, system *System, name string, holds func(consumer) bool) (c consumer) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("%s was last %+v", name, c)
		}
	}()
	testenv.Eventually(t, "a state of "+name, func() bool {
		all := runJSON[[]consumer](t, system, "consumers")
		if i := slices.IndexFunc(all, func(c consumer) bool { return c.Name == name }); i >= 0 {
			c = all[i]
		}
		return holds(c)
	})
	return c
}

func TestAPausedConsumerFallsBehindOnAllInstancesAndDrains(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	s.MustRun(t, "verify")
	paused := runJSON[[]consumer](t, s.System, "consumers", "Pause", " Chirp/Like-Counts ")
	if len(paused) != 1 || paused[0].State != "paused" || paused[0].Owners[0] != "chirp/1" || paused[0].Owners[3] != "chirp/2" {
		t.Errorf("%+v", paused)
	}
	for partition := range 4 {
		author := s.wren.SignUp(t, testenv.UniqueIn("bird_", partition))
		author.Like(t, author.Post(t, "mine"))
	}
	s.wren.Like(t, s.chirp)
	s.finch.Feed(t)
	awaitConsumer(t, s.System, "chirp/like-counts", func(c consumer) bool { return c.State == "paused" && c.Lag == 5 })

	s.MustRun(t, "consumers", "resume", "chirp/like-counts")
	if likes := apitest.Get[apitest.Chirp](t, s.wren.Client, s.chirp.Path()).Likes; likes != 2 {
		t.Errorf("%d likes", likes)
	}
	s.MustRun(t, "verify")
}

// The stranger's chirps are more than any buffer of recent events that the socket could be served from.
func TestASocketThatOpensWhileItsProjectionIsPausedLosesNoChirp(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	s.MustRun(t, "consumers", "pause", "activity/timelines")
	missed, stranger := s.wren.Post(t, "while paused"), s.wren.SignUp(t, testenv.Unique("robin_"))
	var posting sync.WaitGroup
	for range 10 {
		posting.Go(func() {
			for range 103 {
				stranger.Post(t, "noise")
			}
		})
	}
	posting.Wait()

	type update struct {
		Chirp  apitest.Chirp
		Chirps []apitest.Chirp
	}
	socket := apitest.New(s.URL).Bearer(s.finch.Token).Dial(t, "/api/activity/"+s.finch.ID+"/updates", apitest.JSON{})
	apitest.Next[update](t, socket, 1)
	s.MustRun(t, "consumers", "resume", "activity/timelines")
	s.wren.Post(t, "after the pause")
	for {
		u := apitest.Next[update](t, socket, 1)[0]
		if slices.Contains(apitest.Messages(append(u.Chirps, u.Chirp)), missed.Message) {
			return
		} else if u.Chirp.Message == "after the pause" {
			t.Fatal("the socket went on without the chirp")
		}
	}
}

func TestARebuildUnderLoadFailsNoReadAndDuplicatesNoNotification(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		s := newScene(t, system)
		s.wren.Delete(t, s.wren.Post(t, "deleted for good"))
		s.finch.Post(t, "hello @"+s.wren.ID)
		system.MustRun(t, "verify")
		traffic, done := system.Traffic(t), make(chan struct{})
		var reading sync.WaitGroup
		reading.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(5 * time.Millisecond):
				}
				feed := s.finch.Do("GET", "/api/activity/"+s.finch.ID+"/feed", nil)
				if body := string(feed.Body); feed.Status != 200 || strings.Count(body, `"uuid"`) != 2 || !strings.Contains(body, `"likes":1`) {
					t.Errorf("during the rebuild: %s", feed)
					return
				}
			}
		})

		before := slices.DeleteFunc(runJSON[[]consumer](t, system, "consumers"), func(c consumer) bool { return !c.Controllable })
		for _, c := range before {
			s.operator.Retry(t, "POST", "/api/operator/consumers/rebuild/"+c.Name, nil).Want(t, 200)
		}
		for _, old := range before {
			awaitConsumer(t, system, old.Name, func(c consumer) bool { return c.Generation == old.Generation+1 })
		}
		failed := system.Audit(t, traffic)
		close(done)
		reading.Wait()

		if len(failed) > 0 || len(before) < 11 {
			t.Errorf("in a rebuild of %d consumers, these failed: %v", len(before), failed)
		}
		if notified := strings.Count(system.MustRun(t, "tail", "activity", "--no-follow"), `"key":"`+s.wren.ID+`"`); notified != 3 {
			t.Errorf("a follow, a like and a mention made %d notifications", notified)
		}
	})
}

// joinPicky runs a service, as an outside program would, whose consumer fails on one chirp.
func joinPicky(t *testing.T, system *System, store eventstore.Store) (stop func()) {
	m, err := member.New(member.Config{Name: "picky", Gateways: []string{system.URL}, SecretFile: filepath.Join(system.Data, "secret")})
	listener, noPort := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(err, noPort); err != nil {
		t.Fatal(err)
	}
	c := eventstore.NewConsumer(store, "reader", m.Stream(chirpapi.Log))
	eventstore.On(c, func(_ context.Context, _ *eventstore.Batch, e chirpapi.ChirpPosted) error {
		if e.Message == "poison" {
			return errors.New("it can't be read")
		}
		return nil
	})
	var running sync.WaitGroup
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(running.Wait)
	running.Go(func() {
		_ = m.Run(ctx, listener, func(context.Context) (*member.Service, error) {
			return &member.Service{Consumers: []*eventstore.Consumer{c}}, nil
		})
	})
	return func() { cancel(); running.Wait() }
}

func TestOrdersAndSettingsOutlastARestartOfEverything(t *testing.T) {
	system := systemtest.Start(t, "--no-seed")
	store := memory.New()
	stopFirst, stopSecond := joinPicky(t, system, store), joinPicky(t, system, store)
	wren := apitest.New(system.URL).SignUp(t, "wren")
	wren.Post(t, "poison")
	wren.Post(t, "behind it")
	failing := awaitConsumer(t, system, "picky/reader", func(c consumer) bool { return c.State == "failing" })
	if !strings.Contains(failing.Error, "ChirpPosted at offset") || failing.Lag != 2 {
		t.Errorf("%+v", failing)
	}
	system.MustRun(t, "consumers", "skip", "picky/reader")
	system.MustRun(t, "consumers", "rebuild", "chirp/timelines")
	awaitConsumer(t, system, "chirp/timelines", func(c consumer) bool { return c.Generation == 1 })
	system.MustRun(t, "consumers", "pause", "like/likers")
	system.MustRun(t, "verify")
	stopFirst()
	stopSecond() // This process would otherwise remember the setting.
	system.MustRun(t, "set", "like.log-level", "warn")

	system.Restart(t)
	joinPicky(t, system, store)
	awaitConsumer(t, system, "like/likers", func(c consumer) bool { return c.State == "paused" })
	awaitConsumer(t, system, "chirp/timelines", func(c consumer) bool { return c.Generation == 1 })
	awaitConsumer(t, system, "picky/reader", func(c consumer) bool { return c.State == "running" && len(c.Skipped) == 1 })
	if table := system.MustRun(t, "consumers"); !strings.Contains(table, "skipped the ChirpPosted at") {
		t.Error(table)
	}
	if table := system.MustRun(t, "set"); !strings.Contains(strings.Join(strings.Fields(table), " "), "like.log-level warn") {
		t.Error(table)
	}
}

func TestAnOrderNamesWhatIsWrong(t *testing.T) {
	system := systems.On(t, "sqlite")
	wantRefusal(t, system, ", chirp/like-counts, ", "consumers", "pause", "chirp/counts")
	wantRefusal(t, system, "a name such as chirp/like-counts", "consumers", "pause", "likers")
	wantRefusal(t, system, "choose from pause, resume", "consumers", "halt", "like/likers")
	wantRefusal(t, system, "no failing event", "consumers", "skip", "like/likers")
	wantRefusal(t, system, "NAME is missing", "consumers", "pause")
}
