package check

import (
	"net/http"
	"path"
	"slices"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// A picture is what the history and the logs say of one upload.
type picture struct {
	upload *history.Op
	events []history.Event // in media's log
	chirp  string          // the key of the one that was posted with it
	reads  []*history.Op
}

func (p *picture) has(event string) bool { return len(ofType(p.events, event)) > 0 }

func picturesOf(h *history.History, logs []history.Log) map[string]*picture {
	all := map[string]*picture{}
	for _, op := range h.Ops {
		switch {
		case op.Kind == history.Upload && op.Result().Outcome == history.Done:
			all[op.Result().Response.URL] = &picture{upload: op}
		case op.Picture != "":
			all[op.Picture].chirp = op.Chirp()
		case op.Kind == history.ReadPicture:
			all[op.Target].reads = append(all[op.Target].reads, op)
		}
	}
	for _, e := range eventsOf(logs) {
		if p := all["/api/media/"+e.Key]; p != nil && e.Log == "media" {
			p.events = append(p.events, e)
		}
		for _, shown := range e.Data.Media { // The post may have had no response but a refusal.
			if p := all[shown.URL]; p != nil {
				p.chirp = e.Key
			}
		}
	}
	return all
}

// Pictures checks each upload against the chirp or the profile that shows it. The two are in different logs, so a restore of one may
// part them: a picture stays although its chirp was lost, or stays gone although the chirp's deletion was.
func Pictures(h *history.History, logs []history.Log) Result {
	r := Result{Name: "pictures", Claim: "a picture that a chirp or a profile shows is never lost, and any other is gone", Unit: "pictures"}
	w, lost := fold(logs), h.Lost()
	wasLost := func(test func(history.Event) bool) bool { return slices.ContainsFunc(lost, test) }
	for url, p := range picturesOf(h, logs) {
		r.Checked++
		switch id, posted := path.Base(url), len(w.histories[p.chirp]) > 0; {
		case !p.has("PictureUploaded"):
			if !h.MayHaveLost(p.upload) {
				r.Fail(p.upload, "it was acknowledged, and its event is not there")
			}
		case w.state(p.upload.User) == "erased":
			if p.want(&r, http.StatusNotFound, "its account is erased"); !p.has("PictureDestroyed") {
				r.Fail(p.upload, "its account is erased, and its key is not destroyed")
			}
		case wasLost(func(e history.Event) bool {
			return e.Type == "AvatarChanged" && (e.Data.PictureID == id || e.Data.Replaced == id)
		}):
		case w.avatars[id]:
			p.want(&r, http.StatusOK, "a profile shows it")
		case has(w.avatars, id):
			p.want(&r, http.StatusNotFound, "another avatar has replaced it")
		case has(w.chirps, p.chirp):
			if !wasLost(func(e history.Event) bool { return e.Type == "ChirpDeleted" && e.Key == p.chirp }) {
				p.want(&r, http.StatusOK, "the chirp "+p.chirp+" shows it")
			}
		case posted:
			p.want(&r, http.StatusNotFound, "its chirp is deleted")
		case p.upload.Result().Response.ExpiresAt.After(h.Horizon):
		case !wasLost(func(e history.Event) bool {
			return e.Key == p.chirp || slices.ContainsFunc(e.Data.Media, func(m history.Picture) bool { return m.URL == url })
		}):
			if p.want(&r, http.StatusNotFound, "no chirp shows it"); !p.has("PictureExpired") {
				r.Fail(p.upload, "no chirp shows it, and it has not expired")
			}
		}
	}
	return r
}

// want gives the status of the last read. Every read that succeeded must have had the same bytes.
func (p *picture) want(r *Result, status int, because string) {
	var digest uint64
	for _, op := range p.reads {
		got := op.Result()
		if op.Last && got.Status != status {
			r.Fail(p.upload, "%s, and in the end %s gives %d", because, op.Target, got.Status)
		}
		if got.Outcome != history.Done {
			continue
		}
		if digest != 0 && got.Digest != digest {
			r.Fail(op, "it got other bytes than an earlier read")
		}
		digest = got.Digest
	}
}
