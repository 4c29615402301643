package check

import (
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

func TestPictures(t *testing.T) {
	const url = "/api/media/wren/p"
	media := func(s *scene, event string) { s.event(mediaLog, event, "wren/p", history.Data{UserID: "wren"}) }
	upload := func(s *scene, second int) {
		s.Horizon = time.Unix(100, 0)
		s.op(history.Upload, "wren", "", got(second, 200)).Tries[0].Response.URL = url
		media(s, "PictureUploaded")
	}
	post := func(s *scene) {
		s.event(chirpLog, "ChirpPosted", chirp, history.Data{UserID: "wren", Media: []history.Picture{{URL: url}}})
	}
	remove := func(s *scene) { s.event(chirpLog, "ChirpDeleted", chirp, history.Data{UserID: "wren"}) }
	avatar := func(s *scene, id, replaced string) {
		s.event(friendLog, "AvatarChanged", "wren", history.Data{UserID: "wren", PictureID: id, Replaced: replaced})
	}
	read := func(s *scene, status int, digest uint64) {
		op := s.op(history.ReadPicture, "", url, got(30, status))
		op.Last, op.Tries[0].Digest = true, digest
	}
	lost := func(second int) func(*scene) {
		return func(s *scene) {
			backup := s.export(mediaLog, 10)
			upload(s, second)
			post(s)
			s.restore(mediaLog, 20, backup)
			read(s, 404, 0)
		}
	}
	cases{
		"shown":                {func(s *scene) { upload(s, 1); post(s); read(s, 200, 1) }, ""},
		"lost":                 {func(s *scene) { upload(s, 1); post(s); read(s, 404, 0) }, "wren/1 shows it, and in the end " + url + " gives 404"},
		"changed":              {func(s *scene) { upload(s, 1); post(s); read(s, 200, 1); read(s, 200, 2) }, "other bytes"},
		"deleted":              {func(s *scene) { upload(s, 1); post(s); remove(s); read(s, 404, 0) }, ""},
		"deleted, and served":  {func(s *scene) { upload(s, 1); post(s); remove(s); read(s, 200, 1) }, "its chirp is deleted"},
		"unused":               {func(s *scene) { upload(s, 1); media(s, "PictureExpired"); read(s, 404, 0) }, ""},
		"unused, and kept":     {func(s *scene) { upload(s, 1) }, "has not expired"},
		"an avatar":            {func(s *scene) { upload(s, 1); avatar(s, "p", ""); read(s, 200, 1) }, ""},
		"an avatar, and lost":  {func(s *scene) { upload(s, 1); avatar(s, "p", ""); read(s, 404, 0) }, "a profile shows it"},
		"replaced, and served": {func(s *scene) { upload(s, 1); avatar(s, "p", ""); avatar(s, "q", "p"); read(s, 200, 1) }, "has replaced it"},
		"erased, with its key": {func(s *scene) {
			upload(s, 1)
			s.event(friendLog, "AccountStateChanged", "wren", history.Data{UserID: "wren", State: "erased"})
		}, "its key is not destroyed"},
		"lost after the export began":  {lost(11), ""},
		"lost before the export began": {lost(1), "its event is not there"},
	}.run(t, func(s *scene) Result { return Pictures(&s.History, s.logs) })
}
