package clients

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/retry"
)

// paint returns a small picture that no other number gives.
func paint(number int) []byte {
	colour := color.RGBA{R: uint8(number), G: uint8(number >> 8), B: uint8(number >> 16), A: 255} //nolint:gosec // Each takes one byte of it.
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 8, 8), color.Palette{colour})) // A buffer takes every write.
	return file.Bytes()
}

// upload returns the picture's URL, or none. It reads the picture, so that there are bytes to compare with later.
func (d *device) upload(ctx context.Context, user string) string {
	res, err := d.complete(ctx, d.write(history.Upload, user, ""))
	if err == nil {
		d.try(ctx, d.read(history.ReadPicture, user, res.Response.URL), 2*time.Second)
	}
	return res.Response.URL
}

// showPicture leaves one upload in four unused, and deletes one in three of the chirps that show the others.
func (d *device) showPicture(ctx context.Context) {
	post := d.write(history.Post, pick(d.rng, d.accounts), "")
	if post.Picture = d.upload(ctx, post.User); post.Picture == "" || d.rng.IntN(4) == 0 {
		return
	}
	if d.inTurn(ctx, post) == nil && d.rng.IntN(3) == 0 {
		_ = d.inTurn(ctx, d.write(history.Delete, post.User, post.Chirp()))
	}
}

// ReadPictures asks for every one that was uploaded, as of some offsets, once the crowd has stopped.
func (c *Crowd) ReadPictures(ctx context.Context, after string) error {
	for _, upload := range c.Ops() {
		for again := upload.Kind == history.Upload && upload.Result().Outcome == history.Done; again; {
			op := c.read(history.ReadPicture, "", upload.Result().Response.URL)
			op.Text = after
			res, err := c.complete(ctx, op)
			if err != nil && res.Status != http.StatusNotFound {
				return err
			}
			op.Text, op.Last = "", res.header.Get("Chirper-Stale") == ""
			again = !op.Last && retry.Pause(ctx, 200*time.Millisecond)
		}
	}
	return ctx.Err()
}
