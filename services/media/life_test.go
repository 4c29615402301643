package media_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/media"
)

func TestAnUnusedUploadExpiresAndAUsedOneStays(t *testing.T) {
	f := start(t, brief)
	posted, avatar := f.upload("wren"), f.upload("wren")
	f.post("a", posted)
	f.people.Given("wren", friendapi.AvatarChanged{UserID: "wren", PictureID: avatar.ID})
	var unused uploaded
	wren := f.wren.With("Idempotency-Key", "unused")
	wren.Do("POST", "/api/media/wren", photo(40, 30)).Want(201).Decode(&unused)

	f.awaitOnly(2)
	f.want(unused, 404)
	f.want(posted, 200)
	f.want(avatar, 200)
	wren.Do("POST", "/api/media/wren", photo(40, 30)).WantProblem(410, "erased")

	f.delete("a", posted)
	f.people.Given("wren", friendapi.AvatarChanged{UserID: "wren", Replaced: avatar.ID})
	f.want(posted, 404)
	f.want(avatar, 404)
	f.awaitOnly(0)
}

func TestAnAttachedPictureOutlastsALogThatCanNotBeRead(t *testing.T) {
	for name, cut := range map[string]func(*fixture) *link{
		"behind on chirp's": func(f *fixture) *link { f.chirps.behind.Store(true); return f.chirps },
		"chirp is down":     func(f *fixture) *link { f.chirps.down.Store(true); return f.chirps },
		"friend is down":    func(f *fixture) *link { f.people.down.Store(true); return f.people },
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, brief)
			used, unused := f.upload("wren"), f.upload("wren")
			log := cut(f)
			if log == f.chirps {
				f.post("a", used)
			} else {
				f.people.Given("wren", friendapi.AvatarChanged{UserID: "wren", PictureID: used.ID})
			}
			// Without the wait for the log, both timers would have fired by then.
			kit.Sleep(t.Context(), time.Until(unused.ExpiresAt.Add(10*brief.Grace)))
			asked := log.asked.Load()
			kittest.Eventually(t, "the timer asks where the log ends", func() bool { return log.asked.Load() > asked || len(f.files()) < 4 })
			log.behind.Store(false)
			log.down.Store(false)

			kittest.Eventually(t, "the unused one expires", func() bool { return f.Do("GET", unused.URL, nil).Status == 404 })
			f.want(used, 200)
			f.awaitOnly(1)
		})
	}
}

func TestAChirpThatLandsJustAfterTheExpiryStillGetsItsPicture(t *testing.T) {
	f := start(t, media.Config{TTL: time.Second, Grace: time.Hour})
	u := f.upload("wren")
	kittest.Eventually(t, "it expires", func() bool { return f.Do("GET", u.URL, nil).Status == 404 })
	f.post("a", u)
	f.want(u, 200)
}

func TestAPictureIsServedWhileAnythingShowsIt(t *testing.T) {
	f := start(t, media.Config{})
	u := f.upload("wren")
	f.post("a", u)
	f.post("b", u)
	etag := f.Do("GET", u.URL, nil).Header.Get("ETag")
	f.delete("a", u)
	f.want(u, 200)
	f.delete("b", u)
	f.want(u, 404)
	f.With("If-None-Match", etag).Do("GET", u.URL, nil).Want(404)
	f.post("c", u) // Its ticket still works.
	f.want(u, 200)

	redacted := f.upload("wren") // Its chirp was erased before the service read of it.
	f.delete("d", redacted)
	f.want(redacted, 404)
}

func TestBytesWithNoEventAfterThemAreRemoved(t *testing.T) {
	f := start(t, brief)
	f.blobs.fails.Store(true)
	f.wren.Do("POST", "/api/media/wren", photo(40, 30)).Want(503)
	if len(f.files()) != 1 {
		t.Fatalf("%d files were stored; want one", len(f.files()))
	}
	f.awaitOnly(0)
}

func TestErasingAnAccountDestroysItsKeysAndBytesBeforeItIsConfirmed(t *testing.T) {
	f := start(t, media.Config{})
	posted, unused, others := f.upload("wren"), f.upload("wren"), f.upload("wren2")
	f.post("a", posted)
	f.blobs.fails.Store(true)
	f.wren.Do("POST", "/api/media/wren", photo(40, 30)).Want(503)

	f.people.Given("wren", friendapi.ErasureRequested{UserID: "wren", Step: friendapi.Copies})
	kittest.Eventually(t, "the service confirms", func() bool { return bytes.Contains(f.log(), []byte("DataErased")) })
	if keys := bytes.Count(f.log(), []byte(`"secret":"`)); keys != 1 || len(f.files()) != 2 {
		t.Errorf("%d keys and %d files are left; want only the other user's", keys, len(f.files()))
	}
	f.want(posted, 404)
	f.want(unused, 404)
	f.want(others, 200)
}
