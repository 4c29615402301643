package activity

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
)

// serveArchive gives what the service's own log has. The rest of its data is copied from the other services.
func (s *service) serveArchive(r kit.Router) {
	n := s.notifications
	archive.Serve(s.env, r, []kit.Awaiter{n.projection},
		archive.Value("readUpTo", func(ctx context.Context, user string) (int64, error) {
			id, _, err := n.read.Find(ctx, user, "")
			return id, err
		}),
		archive.Rows("notifications", n.lists, func(row eventstore.Entry[notifiedAt]) notifiedAt { return row.Value }),
	)
}
