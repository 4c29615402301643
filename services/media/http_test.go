package media_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/blob"
	"github.com/chirper/chirper/kit/ticket"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/media"
)

func TestAnUploadIsServedInTwoSizesAndGivesATicket(t *testing.T) {
	f := start(t, media.Config{})
	var u uploaded
	f.wren.With("Content-Type", "text/html").Do("POST", "/api/media/wren", photo(4096, 64)).Want(201).Decode(&u)
	if p, err := ticket.Check(f.Env.Keys, u.Ticket, "wren"); err != nil || p.URL() != u.URL || p.Width != 2048 || u.Width != 2048 || u.Height != 32 {
		t.Errorf("the upload is %+v, and its ticket says %+v, %v", u, p, err)
	}
	etags := map[string]bool{}
	for url, width := range map[string]int{u.URL: 2048, u.ThumbnailURL: 640} {
		res := f.Do("GET", url, nil).Want(200)
		config, _, err := image.DecodeConfig(bytes.NewReader(res.Body))
		if err != nil || config.Width != width || res.Header.Get("Content-Type") != "image/jpeg" || res.Header.Get("Cache-Control") != "private, no-cache" {
			t.Errorf("%s: %+v, %v, %v", url, config, res.Header, err)
		}
		etags[res.Header.Get("ETag")] = true
		f.With("If-None-Match", `"other", W/`+res.Header.Get("ETag")).Do("GET", url, nil).Want(http.StatusNotModified)
	}
	if len(etags) != 2 {
		t.Errorf("the two sizes have the ETags %v", etags)
	}
}

func TestTheStoredBytesAreNoPictureWithoutTheKey(t *testing.T) {
	f := start(t, media.Config{})
	u, _ := f.upload("wren"), f.upload("wren")
	served := f.Do("GET", u.URL, nil).Want(200).Body
	for path, stored := range f.files() {
		if _, _, err := image.DecodeConfig(bytes.NewReader(stored)); err == nil {
			t.Errorf("%s is a picture", path)
		}
		for i := range len(served) - 8 {
			if bytes.Contains(stored, served[i:i+8]) {
				t.Fatalf("%s has the picture's bytes from %d on", path, i)
			}
		}
	}
	name, opened := f.blob("wren", u, "full"), 0
	keys := regexp.MustCompile(`"secret":"(.+?)"`).FindAllSubmatch(f.log(), -1)
	for _, match := range keys {
		key, _ := base64.StdEncoding.DecodeString(string(match[1]))
		if plain, err := blob.Unseal(key, name, f.files()[filepath.Join(f.folder, name)]); err == nil && bytes.Equal(plain, served) {
			opened++
		}
	}
	if len(keys) != 2 || opened != 1 {
		t.Errorf("of the log's %d keys, %d open the picture; want 1 of 2", len(keys), opened)
	}
}

func TestARepeatGetsTheSamePicture(t *testing.T) {
	f := start(t, media.Config{})
	wren := f.wren.With("Idempotency-Key", "once")
	f.blobs.fails.Store(true)
	wren.Do("POST", "/api/media/wren", photo(40, 30)).WantProblem(503, "unavailable")
	f.blobs.fails.Store(false)
	wren.Do("POST", "/api/media/wren", photo(30, 40)).WantProblem(422, "idempotency_key_reused")
	first := wren.Do("POST", "/api/media/wren", photo(40, 30)).Want(201)
	if again := wren.Do("POST", "/api/media/wren", photo(40, 30)).Want(201); !bytes.Equal(first.Body, again.Body) {
		t.Errorf("%s, and then %s", first, again)
	}
	var u uploaded
	first.Decode(&u)
	f.want(u, 200)
	f.awaitOnly(1)
}

func TestWhatIsRefusedStoresNothing(t *testing.T) {
	f := start(t, media.Config{})
	whole := photo(40, 30)
	f.Do("POST", "/api/media/wren", whole).WantProblem(401, "unauthorized")
	f.As("finch").Do("POST", "/api/media/wren", whole).WantProblem(403, "forbidden")
	f.wren.Do("POST", "/api/media/wren", "").WantProblem(400, "invalid_request")
	f.wren.Do("POST", "/api/media/wren", whole[:len(whole)-9]).WantProblem(400, "invalid_request")
	f.wren.Do("POST", "/api/media/wren", "<svg/>").WantProblem(415, "unsupported_media")
	f.Do("GET", "/api/media/wren/..%2f..%2fsecret", nil).WantProblem(404, "not_found")
	f.wren.Do("GET", "/api/media/wren/"+strings.Repeat("0", 32)+"/sealed/full", nil).WantProblem(401, "unauthorized")
	f.awaitOnly(0)
	f.wren.Do("POST", "/api/media/wren", whole+strings.Repeat("\x00", kit.MaxUpload-len(whole))).Want(201)
}

func TestEachUserHasAQuotaAndARate(t *testing.T) {
	f := start(t, media.Config{Quota: 100 << 10})
	for range 2 {
		f.wren.Do("POST", "/api/media/wren", photo(40, 30)).Want(201)
	}
	f.wren.Do("POST", "/api/media/wren", photo(40, 30)).WantProblem(403, "quota_exceeded")

	damaged := strings.Replace(photo(40, 30), "\xff\xc4", "\xff\xfe", 1) // It costs a turn to decode, and no room.
	for sent := 0; ; sent++ {
		if res := f.As("finch").Do("POST", "/api/media/finch", damaged); res.Status == http.StatusTooManyRequests && sent >= 60 {
			break
		} else if res.Want(400); sent > 200 {
			t.Fatal("no upload was refused for its rate")
		}
	}
	f.upload("robin")
}

func TestAHiddenAccountsPicturesAreHidden(t *testing.T) {
	f := start(t, media.Config{})
	u := f.upload("wren")
	f.people.Given("wren", friendapi.AvatarChanged{UserID: "wren", PictureID: u.ID})
	for _, state := range []friendapi.State{friendapi.Suspended, friendapi.Active, friendapi.Deactivated, friendapi.Active} {
		f.people.Given("wren", friendapi.AccountStateChanged{UserID: "wren", State: state})
		var avatars []struct{ UserID, AvatarURL string }
		f.Get("/api/avatars?users=%40Wren,+finch,", &avatars)
		status, want := 404, "[]"
		if state == friendapi.Active {
			status, want = 200, "[{wren "+u.ThumbnailURL+"}]"
		}
		if f.want(u, status); fmt.Sprint(avatars) != want {
			t.Errorf("%s: the avatars are %v", state, avatars)
		}
	}
}

func TestTheArchiveListsAUsersPictures(t *testing.T) {
	f := start(t, media.Config{})
	u, _ := f.upload("wren"), f.upload("finch")
	var archive struct{ Pictures []uploaded }
	f.wren.Get("/api/archive/media/wren", &archive)
	if want := (uploaded{ID: u.ID, URL: u.URL, ThumbnailURL: u.ThumbnailURL, Width: 40, Height: 30}); len(archive.Pictures) != 1 || archive.Pictures[0] != want {
		t.Errorf("%+v", archive)
	}
}

func TestVerifyFindsABlobThatIsLostOrDamaged(t *testing.T) {
	f := start(t, media.Config{})
	verify := f.Service.Checks[0]
	if verdict := verify(t.Context()); !verdict.OK {
		t.Fatalf("with no pictures: %+v", verdict)
	}
	lost, damaged, _ := f.upload("wren"), f.upload("finch"), f.upload("robin")
	if verdict := verify(t.Context()); !verdict.OK || verdict.Rows != 3 {
		t.Fatalf("%+v", verdict)
	}
	_ = os.Remove(filepath.Join(f.folder, f.blob("wren", lost, "full")))
	_ = os.WriteFile(filepath.Join(f.folder, f.blob("finch", damaged, "thumbnail")), []byte(photo(1, 1)), 0o600)
	if verdict := verify(t.Context()); verdict.OK || len(verdict.Problems) != 2 {
		t.Errorf("%+v", verdict)
	}
	f.Do("GET", damaged.ThumbnailURL, nil).WantProblem(503, "unavailable")
}
