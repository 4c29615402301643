package media_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/blob"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/media"
)

// brief makes tickets expire within two seconds, and keys go soon after.
var brief = media.Config{TTL: time.Second, Grace: 100 * time.Millisecond}

type fixture struct {
	*kittest.Server
	t              *testing.T
	wren           kittest.Client
	chirps, people *link
	folder         string
	blobs          *failingStore
}

func start(t *testing.T, config media.Config) *fixture {
	t.Parallel()
	f := &fixture{t: t, chirps: &link{Log: eventtest.NewLog(t, "chirp")}, people: &link{Log: eventtest.NewLog(t, "friend")}, folder: t.TempDir()}
	store, err := blob.Open(f.folder)
	if err != nil {
		t.Fatal(err)
	}
	f.blobs = &failingStore{Store: store}
	config.Blobs = f.blobs
	f.Server = kittest.Start(t, "media", config.Open, f.chirps, f.people)
	f.Client = f.With("Chirper-After", "head")
	f.wren = f.As("wren")
	return f
}

// A link is another service's log, whose events can be held back.
type link struct {
	*eventtest.Log
	behind, down atomic.Bool
	asked        atomic.Int32 // for its heads
}

func (l *link) Heads(ctx context.Context) (eventstore.Cursor, error) {
	if l.asked.Add(1); l.down.Load() {
		return eventstore.Cursor{}, eventstore.ErrUnavailable
	}
	return l.Log.Heads(ctx)
}

func (l *link) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return l.Log.Follow(ctx, from, func(events []eventstore.Event) error {
		for l.behind.Load() || l.down.Load() {
			if !kit.Sleep(ctx, time.Millisecond) {
				return ctx.Err()
			}
		}
		return receive(events)
	})
}

// A failingStore can store a blob and then fail, which leaves what a crash at that point would.
type failingStore struct {
	blob.Store
	fails atomic.Bool
}

func (s *failingStore) Put(ctx context.Context, name string, data []byte) error {
	if err := s.Store.Put(ctx, name, data); err != nil || !s.fails.Load() {
		return err
	}
	return errors.New("the connection broke")
}

type uploaded struct {
	ID, URL, ThumbnailURL, Ticket string
	Width, Height                 int
	ExpiresAt                     time.Time
}

func photo(width, height int) string {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, width, height)), nil)
	return file.String()
}

func (f *fixture) upload(user string) (u uploaded) {
	f.t.Helper()
	f.As(user).Do("POST", "/api/media/"+user, photo(40, 30)).Want(http.StatusCreated).Decode(&u)
	return u
}

func (f *fixture) post(uuid string, u uploaded) {
	f.chirps.Given("wren/"+uuid, chirpapi.ChirpPosted{UserID: "wren", UUID: uuid, Media: &[]chirpapi.Picture{{ID: u.ID}}})
}

func (f *fixture) delete(uuid string, u uploaded) {
	f.chirps.Given("wren/"+uuid, chirpapi.ChirpDeleted{UserID: "wren", UUID: uuid, PictureIDs: &[]string{u.ID}})
}

// want checks the status of both URLs, once the service has read all that the other logs have.
func (f *fixture) want(u uploaded, status int) {
	f.t.Helper()
	for _, url := range []string{u.URL, u.ThumbnailURL} {
		var res kittest.Response
		kittest.Eventually(f.t, "a response that is not stale", func() bool {
			res = f.Do("GET", url, nil)
			return res.Header.Get("Chirper-Stale") == ""
		})
		res.Want(status)
	}
}

// files returns what is stored, by path.
func (f *fixture) files() map[string][]byte {
	files := map[string][]byte{}
	_ = filepath.WalkDir(f.folder, func(path string, _ fs.DirEntry, _ error) error {
		if content, err := os.ReadFile(path); err == nil {
			files[path] = content
		}
		return nil
	})
	return files
}

// blob returns the name under which one size of a picture is stored.
func (f *fixture) blob(user string, u uploaded, size string) string {
	f.t.Helper()
	names, _ := fs.Glob(os.DirFS(f.folder), "by-user/"+user+"/"+u.ID+"/"+size+".*")
	if len(names) != 1 {
		f.t.Fatalf("its blobs of that size are %v", names)
	}
	return names[0]
}

// log returns media's log as it is stored, private events included.
func (f *fixture) log() []byte {
	var export bytes.Buffer
	if err := eventstore.Export(f.t.Context(), &export, map[string]eventstore.Store{"media": f.Env.Store}, func(int64) {}); err != nil {
		f.t.Fatal(err)
	}
	return export.Bytes()
}

// awaitOnly waits until so many pictures have their bytes and their keys, and no others do.
func (f *fixture) awaitOnly(pictures int) {
	f.t.Helper()
	kittest.Eventually(f.t, "the bytes and the keys are gone", func() bool {
		return len(f.files()) == 2*pictures && bytes.Count(f.log(), []byte(`"secret":"`)) == pictures
	})
}
