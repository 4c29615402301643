package media_test

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/media"
)

func TestLateBytesOfAnUploadThatARestoreLostHarmNothing(t *testing.T) {
	f := start(t, media.Config{})
	upload := func() (u uploaded) {
		f.As("wren").With("Idempotency-Key", "once").Do("POST", "/api/media/wren", photo(40, 30)).Want(http.StatusCreated).Decode(&u)
		return u
	}
	backup := f.log()
	lost, late := upload(), f.files()

	f.Stop()
	f.Server = kittest.Start(t, "media", func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		if err := eventstore.Import(ctx, bytes.NewReader(backup), map[string]eventstore.Store{"media": env.Store}, func(int64) {}); err != nil {
			return nil, err
		}
		return media.Config{Blobs: f.blobs}.Open(ctx, env)
	}, f.chirps, f.people)
	repeat := upload()
	if repeat.ID != lost.ID {
		t.Fatalf("the repeat is the picture %s, and the first try was %s", repeat.ID, lost.ID)
	}
	for path, content := range late {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f.want(repeat, http.StatusOK)
}
