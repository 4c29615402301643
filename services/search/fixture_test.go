package search

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A feed is a real log that takes any events, and that a test can replace or meddle with.
type feed struct {
	t        testing.TB
	name     string
	store    eventstore.Store
	log      atomic.Pointer[eventstore.Log]
	entities *eventstore.Entities[int]
	written  string // the last write's Chirper-Offset

	// deliver, if set, stands between the log and its readers.
	deliver func(ctx context.Context, events []eventstore.Event, receive func([]eventstore.Event) error) error
}

// garbled is a ChirpPosted whose message may be of the wrong type.
type garbled struct{ Message any }

func (garbled) EventType() string { return "ChirpPosted" }

func newFeed(t testing.TB, name string) *feed {
	f := &feed{t: t, name: name}
	f.wipe()
	return f
}

func (f *feed) wipe() { f.open(memory.New()) }

func (f *feed) open(store eventstore.Store) {
	f.store = store
	log, err := eventstore.OpenLog(f.t.Context(), store, eventstore.LogConfig{Name: f.name})
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(log.Close)
	f.entities = eventstore.NewEntities(log, eventstore.Entity[int]{
		Events: []eventstore.Payload{garbled{}, chirpapi.ChirpDeleted{}, friendapi.UserCreated{}, friendapi.ProfileChanged{}, friendapi.FriendAdded{},
			friendapi.AccountStateChanged{}, friendapi.UserBlocked{}, friendapi.UserUnblocked{}, friendapi.UserMuted{}, chirpapi.ChirpErased{}},
		Apply: func(int, eventstore.Payload) int { return 0 },
	})
	f.log.Store(log)
}

func (f *feed) Name() string { return f.name }

func (f *feed) Heads(ctx context.Context) (eventstore.Cursor, error) { return f.log.Load().Heads(ctx) }

func (f *feed) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return f.log.Load().Follow(ctx, from, func(events []eventstore.Event) error {
		if f.deliver != nil {
			return f.deliver(ctx, events, receive)
		}
		return receive(events)
	})
}

func (f *feed) add(key string, events ...eventstore.Payload) {
	f.t.Helper()
	decide := func(int) (int, []eventstore.Payload, error) { return 0, events, nil }
	result, err := eventstore.Execute(f.t.Context(), f.entities, eventstore.Command{Key: key}, decide)
	if err != nil {
		f.t.Fatal(err)
	}
	f.written = kit.Offset(result.Log, result.Partition, result.Offset)
}

// A world is the two logs, and the place for an index.
type world struct {
	t               testing.TB
	chirps, friends *feed
	file            string
}

func newWorld(t testing.TB) *world {
	return &world{t, newFeed(t, chirpapi.Log), newFeed(t, friendapi.Log), filepath.Join(t.TempDir(), "search.db")}
}

func posted(author, message string, at time.Time) chirpapi.ChirpPosted {
	return chirpapi.ChirpPosted{UserID: author, UUID: uuid.NewString(), Message: message, Timestamp: at}
}

func (w *world) post(author, message string) chirpapi.ChirpPosted {
	chirp := posted(author, message, time.Now())
	w.chirps.add(author, chirp)
	return chirp
}

func (w *world) delete(chirp chirpapi.ChirpPosted) {
	w.chirps.add(chirp.UserID, chirpapi.ChirpDeleted{UserID: chirp.UserID, UUID: chirp.UUID})
}

// An instance is the service, running.
type instance struct {
	*kittest.Server
	t testing.TB
}

func (w *world) start() instance {
	w.t.Helper()
	onFile := func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		return (&service{env: env}).open(ctx, w.file, w.friends, w.chirps)
	}
	return instance{kittest.Start(w.t, Name, onFile), w.t}
}

func messages(chirps []chirpapi.ChirpPosted) (messages []string) {
	for _, chirp := range chirps {
		messages = append(messages, chirp.Message)
	}
	return messages
}

func get[T any](c kittest.Client, path string) (value T) {
	c.Get(path, &value)
	return value
}

func decode[T any](r kittest.Response) (value T) {
	r.Decode(&value)
	return value
}

// verified also waits until the instance has caught up.
func (i instance) verified() instance {
	i.t.Helper()
	for _, index := range i.Service.Projections {
		if verdict := index.Verify(i.t.Context()); !verdict.OK {
			i.t.Fatalf("%+v", verdict)
		}
	}
	return i
}

func chirpsAt(query string) string { return "/api/search/chirps?q=" + url.QueryEscape(query) }

func (i instance) wantFound(query string, want ...string) {
	i.t.Helper()
	if got := messages(kittest.All[chirpapi.ChirpPosted](i.Client, chirpsAt(query))); !slices.Equal(got, want) {
		i.t.Errorf("%q finds %q; want %q", query, got, want)
	}
}
