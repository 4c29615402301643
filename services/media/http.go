package media

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/media/mediaapi"
)

// maxServing bounds the bytes of the pictures that are being sent. Each is in memory whole, since it must be
// checked before any of it is sent.
const maxServing = 32 << 20

var errNoSuchPicture = kit.NotFound.Errorf("there is no such picture, or it was deleted")

func (s *service) routes(chirps, profiles *eventstore.Consumer) kit.Router {
	r := kit.NewRouter()
	r.With(kit.After(s.holdings.projection)).Upload("/api/media/{id}", s.upload)
	r.Get("/api/media/{id}/{pictureId}/sealed/{size}", s.showSealed)
	r.With(kit.After(s.accounts.Projection, s.avatars.projection)).Get("/api/avatars", s.listAvatars)

	lagging := r.With(kit.After(s.accounts.Projection, chirps, profiles))
	lagging.Get("/api/media/{id}/{pictureId}", s.show(full))
	lagging.Get("/api/media/{id}/{pictureId}/thumbnail", s.show(thumbnail))
	return r
}

// show lets a browser keep a picture, but not show it again without asking. So a deletion holds at once, and
// a picture that is still there costs only a 304.
func (s *service) show(size size) kit.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		u, err := s.findServed(r)
		if err != nil {
			return err
		}
		etag := `"` + u.Begun.PictureID + "-" + size.name + `"`
		respond := func(status int) {
			w.Header().Set("ETag", etag)
			w.Header().Set("Cache-Control", "private, no-cache")
			w.WriteHeader(status)
		}
		if kept := strings.Join(r.Header.Values("If-None-Match"), ","); kept == "*" || strings.Contains(kept, etag) {
			respond(http.StatusNotModified)
			return nil
		}
		weight := min(u.Uploaded.Bytes, int64(4*size.side*size.side))
		if err := s.serving.Acquire(r.Context(), weight); err != nil {
			return err
		}
		defer s.serving.Release(weight)
		data, err := s.load(r.Context(), u.Begun, size)
		if err != nil {
			return s.outage(err) // Even a blob that is missing is the store's fault, since the log says that it is there.
		}
		w.Header().Set("Content-Type", http.DetectContentType(data)) // It is a JPEG or a PNG that this service encoded.
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		respond(http.StatusOK)
		_, _ = w.Write(data) // If the client has gone there is nobody to tell.
		return nil
	}
}

func (s *service) findServed(r *http.Request) (upload, error) {
	ref, err := refIn(r)
	if err != nil {
		return upload{}, err
	}
	u, err := s.read(r.Context(), ref)
	if err != nil {
		return u, err
	}
	state, err := s.accounts.State(r.Context(), ref.UserID)
	if err == nil && (!u.served() || state != friendapi.Active) {
		err = errNoSuchPicture
	}
	return u, err
}

// read asks the entity, because no read model may have the key.
func (s *service) read(ctx context.Context, ref mediaapi.Ref) (upload, error) {
	return eventstore.Read(ctx, s.uploads, ref.Key(), upload.withoutUses)
}

func refIn(r *http.Request) (ref mediaapi.Ref, err error) {
	if ref.UserID, err = kit.UserID(r, "id"); err == nil {
		ref.PictureID, err = kit.UUID(r, "pictureId")
	}
	if err != nil {
		return ref, errNoSuchPicture
	}
	return ref, nil
}
