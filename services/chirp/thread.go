package chirp

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

var oldestFirst = kit.Paging{Default: 20, Max: 200}

// joinThread gives a reply its root, or says why it can't be posted. The parent is another entity, and may be
// deleted the next moment. So a reply needs only what stays true: that its parent was once posted.
func (s *service) joinThread(ctx context.Context, posted *chirpapi.ChirpPosted) (refusal error) {
	if posted.ReplyTo == nil {
		return nil
	}
	parent, err := s.find(ctx, *posted.ReplyTo)
	if kit.NotFound.Is(err) {
		return kit.NotFound.Reject("there is no chirp %s to reply to", posted.ReplyTo.Key())
	} else if err != nil {
		return err
	}
	posted.Root = cmp.Or(parent.Root, posted.ReplyTo)
	return s.accounts.CheckBlock(ctx, posted.UserID, parent.UserID)
}

// find is read from the cache, for a chirp that the projection has reached.
func (s *service) find(ctx context.Context, ref chirpapi.Ref) (timeline.Known, error) {
	known, err := s.timelines.Find(ctx, ref.Key())
	if c, found := known[ref.Key()]; found || err != nil {
		return c.Value, err
	}
	return s.read(ctx, ref)
}

func (s *service) listReplies(w http.ResponseWriter, r *http.Request) error {
	ref, err := chirpParams(r)
	if err != nil {
		return err
	}
	page, err := oldestFirst.Range(r)
	if err != nil {
		return err
	}
	if _, err := s.find(r.Context(), ref); err != nil {
		return err
	}
	reader := s.reader(r)
	replies, last, err := s.timelines.Replies(r.Context(), reader, ref.Key(), page)
	if err == nil {
		err = s.finish(r.Context(), reader, replies)
	}
	if err != nil {
		return err
	}
	return kit.Page(w, r, page, replies, last)
}

// A thread is a chirp with what it answers. Each is a [timeline.Chirp] or a placeholder.
type thread struct {
	Root      any   `json:"root,omitempty"` // if the ancestors don't reach it
	Ancestors []any `json:"ancestors"`      // the nearest, oldest first
	Chirp     any   `json:"chirp"`
}

// showThread reads only the nearest ancestors and the root, so a deep chain costs no more than a short one.
func (s *service) showThread(w http.ResponseWriter, r *http.Request) error {
	ref, err := chirpParams(r)
	if err != nil {
		return err
	}
	page, err := oldestFirst.Range(r)
	if err != nil {
		return err
	}
	c, err := s.read(r.Context(), ref)
	chain := []timeline.Known{c}
	for err == nil && c.ReplyTo != nil && len(chain) <= page.Limit {
		c, err = s.ancestor(r.Context(), *c.ReplyTo)
		chain = append(chain, c)
	}
	cutShort := err == nil && c.ReplyTo != nil
	if cutShort {
		c, err = s.ancestor(r.Context(), *c.Root)
		chain = append(chain, c)
	}
	if err != nil {
		return err
	}
	slices.Reverse(chain)
	shown, err := s.showOrHide(r.Context(), s.reader(r), chain)
	if err != nil {
		return err
	}
	t := thread{Ancestors: shown[:len(shown)-1], Chirp: shown[len(shown)-1]}
	if cutShort {
		t.Root, t.Ancestors = t.Ancestors[0], t.Ancestors[1:]
	}
	return kit.JSON(w, http.StatusOK, t)
}

// ancestor takes one that is missing for deleted. It is in another partition than its reply, so a restore may
// have lost it alone.
func (s *service) ancestor(ctx context.Context, ref chirpapi.Ref) (timeline.Known, error) {
	c, err := s.find(ctx, ref)
	if kit.NotFound.Is(err) {
		return timeline.Known{ChirpPosted: chirpapi.ChirpPosted{UserID: ref.UserID, UUID: ref.UUID}, Deleted: true}, nil
	}
	return c, err
}

// A placeholder keeps a thread whole where the reader can't be shown a chirp.
type placeholder struct {
	chirpapi.Ref
	Gone    string        `json:"gone"`
	ReplyTo *chirpapi.Ref `json:"replyTo,omitempty"`
	Replies int           `json:"replies"`
}

func (s *service) showOrHide(ctx context.Context, reader string, chain []timeline.Known) ([]any, error) {
	chirps := make([]timeline.Chirp, len(chain))
	for i, c := range chain {
		chirps[i] = timeline.NewChirp(c.ChirpPosted)
	}
	screen, err := s.accounts.Screen(ctx, reader, timeline.Authors(chirps)...)
	if err == nil {
		err = s.finish(ctx, reader, chirps)
	}
	shown := make([]any, len(chirps))
	for i, c := range chirps {
		shown[i] = c
		if gone := whyGone(chain[i], screen); gone != "" {
			shown[i] = placeholder{chirpapi.Ref{UserID: c.UserID, UUID: c.UUID}, gone, c.ReplyTo, c.Replies}
		}
	}
	return shown, err
}

func whyGone(c timeline.Known, screen accounts.Screen) string {
	switch {
	case c.Deleted:
		return "deleted"
	case screen[c.UserID]&accounts.Hidden != 0:
		return "hidden"
	case screen[c.UserID]&accounts.Blocked != 0:
		return "blocked"
	}
	return ""
}
