package chirp

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// reposts are who has reposted a chirp, and when.
type reposts map[string]time.Time

func (r reposts) with(reposter string, at time.Time) reposts {
	if r == nil {
		r = reposts{}
	}
	r[reposter] = at
	return r
}

func repost(reposter string, now time.Time) eventstore.Decision[chirp, struct{}] {
	return func(c chirp) (struct{}, []eventstore.Payload, error) {
		if !c.visible() {
			return struct{}{}, nil, errNoSuchChirp
		}
		if _, done := c.Reposts[reposter]; done {
			return struct{}{}, nil, nil
		}
		reposted := chirpapi.ChirpReposted{UserID: c.Posted.UserID, UUID: c.Posted.UUID, ReposterID: reposter, RepostedAt: now}
		return struct{}{}, []eventstore.Payload{reposted}, nil
	}
}

// unrepost never refuses, whatever has become of the chirp.
func unrepost(reposter string) eventstore.Decision[chirp, struct{}] {
	return func(c chirp) (struct{}, []eventstore.Payload, error) {
		at, done := c.Reposts[reposter]
		if !done {
			return struct{}{}, nil, nil
		}
		undone := chirpapi.ChirpUnreposted{UserID: c.Posted.UserID, UUID: c.Posted.UUID, ReposterID: reposter, RepostedAt: at}
		return struct{}{}, []eventstore.Payload{undone}, nil
	}
}

func (s *service) repost(w http.ResponseWriter, r *http.Request) error {
	reposter, ref, err := s.repostParams(r)
	if err != nil {
		return err
	}
	decide := repost(reposter, now())
	if refusal := s.checkRepost(r.Context(), reposter, ref.UserID); refusal != nil {
		decide = eventstore.Refuse[chirp, struct{}](refusal) // A repeat still gets its first response.
	}
	if _, err := kit.Execute(w, r, s.chirps, kit.Write{Actor: reposter, Entity: ref.Key(), Request: []any{"repost"}}, decide); err != nil {
		return err
	}
	return kit.NoContent(w)
}

func (s *service) checkRepost(ctx context.Context, reposter, author string) error {
	if state, err := s.accounts.State(ctx, author); err != nil || state != friendapi.Active {
		return cmp.Or(err, errNoSuchChirp)
	}
	return s.accounts.CheckBlock(ctx, reposter, author)
}

func (s *service) unrepost(w http.ResponseWriter, r *http.Request) error {
	reposter, ref, err := s.repostParams(r)
	if err != nil {
		return err
	}
	if _, err := kit.Execute(w, r, s.chirps, kit.Write{Actor: reposter, Entity: ref.Key(), Request: []any{"unrepost"}}, unrepost(reposter)); err != nil {
		return err
	}
	return kit.NoContent(w)
}

func (s *service) repostParams(r *http.Request) (reposter string, ref chirpapi.Ref, err error) {
	if reposter, err = s.env.Self(r, "userId"); err == nil {
		ref, err = chirpParams(r)
	}
	return reposter, ref, err
}
