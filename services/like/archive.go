package like

import (
	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

func (s *service) serveArchive(r kit.Router) {
	archive.Serve(s.env, r, []kit.Awaiter{s.likers.projection},
		archive.Rows("likes", s.likers.byLiker, func(row eventstore.Entry[bool]) chirpapi.Ref { return chirpapi.RefOf(row.Sort) }),
	)
}
