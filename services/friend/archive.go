package friend

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
)

// serveArchive leaves out the password's hash, which a file in a downloads folder would only put at risk.
func (s *service) serveArchive(r kit.Router) {
	archive.Serve(s.env, r, []kit.Awaiter{s.followers.projection},
		ofUser(s, "profile", user.public),
		ofUser(s, "sessions", func(u user) []sessionResponse { return u.describeSessions(0) }),
		ofUser(s, "blocks", func(u user) []string { return append([]string{}, u.Blocks...) }),
		ofUser(s, "mutes", func(u user) []string { return append([]string{}, u.Mutes...) }),
		archive.IDs("followers", s.followers.table),
	)
}

func ofUser[T any](s *service, name string, view func(user) T) archive.Section {
	return archive.Value(name, func(ctx context.Context, id string) (T, error) { return eventstore.Read(ctx, s.users, id, view) })
}
