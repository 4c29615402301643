package apitest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"testing"

	"github.com/chirper/chirper/internal/testing/testenv"
)

// A Picture is an upload, or one of a chirp's.
type Picture struct {
	ID, URL, ThumbnailURL string
	Width, Height         int
	Ticket, Alt           string
}

// PNG returns a small picture's file.
func PNG() string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 40, 30), color.Palette{color.RGBA{20, 120, 90, 255}})) // A buffer takes anything.
	return file.String()
}

// Upload uploads a small picture.
func (u User) Upload(t testing.TB) Picture {
	t.Helper()
	return As[Picture](t, u.Retry(t, http.MethodPost, "/api/media/"+u.ID, PNG()).Want(t, http.StatusCreated))
}

// PostPicture posts a chirp that has a picture and no words.
func (u User) PostPicture(t testing.TB, p Picture) Chirp {
	t.Helper()
	body := JSON{"media": []JSON{{"ticket": p.Ticket, "alt": p.Alt}}}
	return As[Chirp](t, u.Retry(t, http.MethodPost, "/api/chirps/"+u.ID, body).Want(t, http.StatusCreated))
}

// AwaitPicture waits until both of a picture's URLs give this status.
func (c Client) AwaitPicture(t testing.TB, p Picture, status int) {
	t.Helper()
	testenv.Eventually(t, p.URL+" gives "+http.StatusText(status), func() bool {
		return c.Do(http.MethodGet, p.URL, nil).Status == status && c.Do(http.MethodGet, p.ThumbnailURL, nil).Status == status
	})
}
