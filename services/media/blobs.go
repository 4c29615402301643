package media

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/blob"
	"github.com/chirper/chirper/kit/picture"
	"github.com/chirper/chirper/services/media/mediaapi"
)

// storeTimeout is shorter than any grace period, so no blob is written after its picture's bytes were removed.
const storeTimeout = 10 * time.Second

// A size is one of the two blobs of a picture.
type size struct {
	name string
	side int // the most pixels in either direction
}

var (
	full      = size{"full", 2048}
	thumbnail = size{"thumbnail", 640}
	sizes     = []size{full, thumbnail}
)

// folder is where the blobs of a user or of a picture are, by its key. People choose their ids, so an id alone
// could name something else that the store has, and erasing that user would delete it.
func folder(key string) string { return "by-user/" + key }

// newSuffix gives each key blobs of its own. If a restore loses an upload, its repeat has the same id and a
// new key, and bytes of the first try that reach the store late must not replace the repeat's.
func newSuffix() string { return "." + strings.ToLower(rand.Text()[:12]) }

func (s size) blob(ref mediaapi.Ref, suffix string) string {
	return folder(ref.Key()) + "/" + s.name + suffix
}

// Blobs returns the names of a picture's blobs.
func Blobs(e mediaapi.PictureUploaded) []string {
	return []string{full.blob(e.Ref, e.BlobSuffix), thumbnail.blob(e.Ref, e.BlobSuffix)}
}

// store encrypts and stores a rendition of each size.
func (s *service) store(ctx context.Context, begun uploadBegun, renditions []picture.Rendition) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	for i, size := range sizes {
		name := size.blob(begun.Ref, begun.BlobSuffix)
		sealed, err := blob.Seal(begun.Secret, name, renditions[i].Data)
		if err != nil {
			return err
		}
		if err := s.config.Blobs.Put(ctx, name, sealed); err != nil {
			return s.outage(err)
		}
	}
	return nil
}

func (s *service) load(ctx context.Context, begun uploadBegun, size size) ([]byte, error) {
	name := size.blob(begun.Ref, begun.BlobSuffix)
	sealed, err := s.config.Blobs.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	return blob.Unseal(begun.Secret, name, sealed)
}

// outage tells the operator the cause, and the client only that it may try again.
func (s *service) outage(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	s.warning.Do(func() { slog.Error("the store of pictures failed", "store", s.config.Blobs.String(), "error", err) })
	return kit.Unavailable.Errorf("the store of pictures is unavailable")
}

// SealedURL returns the path at which an operator gets one of a picture's [Blobs].
func SealedURL(name string) string {
	key, file := path.Split(strings.TrimPrefix(name, folder("")))
	size, _, _ := strings.Cut(file, ".")
	return "/api/media/" + key + "sealed/" + size
}

// showSealed gives an operator a blob as it is stored, for an export.
func (s *service) showSealed(w http.ResponseWriter, r *http.Request) error {
	if err := s.env.Keys.CheckScope(r, "operator"); err != nil {
		return err
	}
	ref, err := refIn(r)
	if err != nil {
		return err
	}
	named, _ := kit.Param(r, "size")
	if named != full.name && named != thumbnail.name {
		return kit.Invalid.Errorf("the size is %s or %s", full.name, thumbnail.name)
	}
	u, err := s.read(r.Context(), ref)
	if err != nil {
		return err
	}
	sealed, err := s.config.Blobs.Get(r.Context(), size{name: named}.blob(ref, u.Begun.BlobSuffix))
	if errors.Is(err, blob.ErrNotFound) {
		return errNoSuchPicture
	} else if err != nil {
		return s.outage(err)
	}
	return kit.JSON(w, http.StatusOK, map[string][]byte{"sealed": sealed})
}
