package history_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
)

func TestPicturesAreAttachedAndDeletedWhileMediaIsDownAndComeBackInARestore(t *testing.T) {
	systems.Each(t, func(t *testing.T, s *systemtest.System) {
		wren := anonymous(signUp(t, s))
		kept, deleted, oldAvatar, avatar := wren.Upload(t), wren.Upload(t), wren.Upload(t), wren.Upload(t)
		setAvatar := func(p apitest.Picture) {
			user := apitest.As[struct{ AvatarURL string }](t, wren.Retry(t, "PATCH", "/api/users/"+wren.ID, apitest.JSON{"avatar": p.Ticket}).Want(t, 200))
			if user.AvatarURL != p.ThumbnailURL {
				t.Errorf("the avatar is %q; want %q", user.AvatarURL, p.ThumbnailURL)
			}
		}
		setAvatar(oldAvatar)
		file := export(t, s)

		s.MustRun(t, "kill", "media")
		kept.Alt = "A green field"
		wren.PostPicture(t, kept)
		wren.Retry(t, "DELETE", wren.PostPicture(t, deleted).Path(), nil).Want(t, 200)
		setAvatar(avatar)
		feed := apitest.Get[[]struct{ Media []apitest.Picture }](t, wren.Client, "/api/activity/"+wren.ID+"/feed")
		if kept.Ticket = ""; len(feed) != 1 || len(feed[0].Media) != 1 || feed[0].Media[0] != kept {
			t.Errorf("the feed has %+v; want %+v", feed, kept)
		}
		wren.AwaitPicture(t, kept, 503)

		check(t, os.RemoveAll(filepath.Join(s.Data, "pictures")))
		wantFailure(t, s, []string{"export", "--store", s.Store, "--only", "media"}, "has no pictures", "--media")
		s.MustRun(t, "restore", file, "media", "--store", s.Store)
		s.MustRun(t, "start", "media")
		for p, status := range map[apitest.Picture]int{kept: 200, deleted: 404, oldAvatar: 404, avatar: 200} {
			anonymous(wren).AwaitPicture(t, p, status)
		}
	})
}
