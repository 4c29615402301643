package media

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/blob"
	"github.com/chirper/chirper/kit/picture"
	"github.com/chirper/chirper/kit/ticket"
	"github.com/chirper/chirper/services/media/mediaapi"
)

// leastBytes is what the smallest picture counts for, so that a quota bounds their number too.
const leastBytes = 64 << 10

var errGone = kit.Erased.Errorf("the upload with this Idempotency-Key has expired or was deleted: send the file with a new key")

// upload takes three steps: an event with the key, the bytes, and an event that says that they are there.
// A repeat goes on from wherever the first try stopped, and if none comes the timers clear up.
func (s *service) upload(w http.ResponseWriter, r *http.Request) error {
	user, err := s.env.Self(r, "id")
	if err != nil {
		return err
	}
	file, err := kit.ReceiveFile(w, r)
	if err != nil {
		return err
	}
	defer file.Close()
	ctx, ref := r.Context(), s.nameUpload(r, user)
	u, err := s.read(ctx, ref)
	if err != nil {
		return err
	}
	var renditions []picture.Rendition
	if !u.complete() {
		if renditions, err = s.render(ctx, user, file); err != nil {
			return err
		}
	}
	if u, err = s.begin(w, r, ref, file); err != nil {
		return err
	}
	if !u.complete() {
		if u.Uploaded, err = s.finish(w, r, u.Begun, renditions); err != nil {
			return err
		}
	}
	shown := ticket.Picture{Ref: ref, Width: u.Uploaded.Width, Height: u.Uploaded.Height}
	signed := ticket.Sign(s.env.Keys, shown, u.Begun.Expires)
	return kit.JSON(w, http.StatusCreated, map[string]any{
		"id": ref.PictureID, "url": ref.URL(), "thumbnailUrl": ref.ThumbnailURL(), "width": shown.Width, "height": shown.Height,
		"ticket": signed.Token, "expiresAt": signed.ExpiresAt,
	})
}

// nameUpload gives a repeat the same id. The log's epoch is in it, so that a picture's URL can't be guessed
// from an Idempotency-Key that can.
func (s *service) nameUpload(r *http.Request, user string) mediaapi.Ref {
	key := cmp.Or(r.Header.Get(kit.KeyHeader), uuid.NewString())
	return mediaapi.Ref{UserID: user, PictureID: uuid.NewSHA1(uuid.NameSpaceURL, []byte(s.log.Identity().Epoch+" "+user+" "+key)).String()}
}

// render refuses all that it can before it waits for a turn to decode.
func (s *service) render(ctx context.Context, user string, file *kit.File) ([]picture.Rendition, error) {
	checked, err := picture.Open(file.Content())
	if err != nil {
		return nil, err
	}
	if err := s.holdings.checkQuota(ctx, user, s.config.Quota); err != nil {
		return nil, err
	}
	if err := s.rate.Take(user); err != nil {
		return nil, err
	}
	return s.queue.Render(ctx, checked, full.side, thumbnail.side)
}

// begin returns the state after the first step, which for a repeat has the first try's key.
func (s *service) begin(w http.ResponseWriter, r *http.Request, ref mediaapi.Ref, file *kit.File) (upload, error) {
	hash := sha256.New()
	if _, err := io.Copy(hash, file.Content()); err != nil {
		return upload{}, err
	}
	expires := kit.Now().UTC().Add(s.config.TTL + time.Second - 1).Truncate(time.Second) // A token has whole seconds.
	write := kit.Write{Actor: ref.UserID, Entity: ref.Key(), Request: []any{"upload", hash.Sum(nil)}}
	if _, err := kit.Execute(w, r, s.uploads, write, begin(uploadBegun{ref, blob.NewKey(), newSuffix(), expires, s.config.Grace})); err != nil {
		return upload{}, err
	}
	u, err := s.read(r.Context(), ref)
	if err == nil && (!u.exists() || !u.complete() && kit.Now().After(u.Begun.Expires)) {
		err = errGone
	}
	return u, err
}

func (s *service) finish(w http.ResponseWriter, r *http.Request, begun uploadBegun, renditions []picture.Rendition) (mediaapi.PictureUploaded, error) {
	bytes := max(leastBytes, len(renditions[0].Data)+len(renditions[1].Data))
	uploaded := mediaapi.PictureUploaded{
		Ref: begun.Ref, Width: renditions[0].Width, Height: renditions[0].Height, Bytes: int64(bytes), BlobSuffix: begun.BlobSuffix,
	}
	if err := s.store(r.Context(), begun, renditions); err != nil {
		return uploaded, err
	}
	result, err := eventstore.Execute(r.Context(), s.uploads, eventstore.Command{Key: begun.Key()}, finish(uploaded))
	if err == nil {
		w.Header().Set("Chirper-Offset", kit.Offset(result.Log, result.Partition, result.Offset))
	}
	return uploaded, err
}
