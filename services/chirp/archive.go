package chirp

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

func (s *service) serveArchive(r kit.Router) {
	archive.Serve(s.env, r, []kit.Awaiter{s.timelines.Chirps},
		archive.Value("scheduled", s.scheduledBy),
		archive.List("chirps", s.postedBy),
		archive.List("reposts", s.repostedBy),
	)
}

func (s *service) postedBy(ctx context.Context, user string, page eventstore.Range) (posted []chirpapi.ChirpPosted, last string, err error) {
	chirps, last, err := s.timelines.Page(ctx, []string{user}, page)
	for _, c := range chirps {
		posted = append(posted, c.ChirpPosted)
	}
	return posted, last, err
}

func (s *service) repostedBy(ctx context.Context, user string, page eventstore.Range) (reposted []chirpapi.Ref, last string, err error) {
	keys, err := s.timelines.RepostsOf(ctx, user, page)
	for _, key := range keys {
		reposted, last = append(reposted, chirpapi.RefOf(key)), key
	}
	return reposted, last, err
}
