package friend

import (
	"context"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
)

// serveArchive leaves out the password's hash, which a file in a downloads folder would only put at risk.
func (s *service) serveArchive(r kit.Router) {
	archive.Serve(s.env, r, []kit.Awaiter{s.followers.projection},
		ofUser(s, "profile", user.public),
		ofUser(s, "sessions", archivedSessions),
		ofUser(s, "blocks", func(u user) []string { return append([]string{}, u.Blocks...) }),
		ofUser(s, "mutes", func(u user) []string { return append([]string{}, u.Mutes...) }),
		archive.IDs("followers", s.followers.table),
	)
}

type archivedSession struct {
	ID        string    `json:"id"`
	CreatedAt time.Time `json:"createdAt"`
	UserAgent string    `json:"userAgent"`
}

func archivedSessions(u user) []archivedSession {
	list := []archivedSession{}
	for _, s := range u.describeSessions(0) {
		list = append(list, archivedSession{s.ID, s.CreatedAt, s.UserAgent})
	}
	return list
}

func ofUser[T any](s *service, name string, view func(user) T) archive.Section {
	return archive.Value(name, func(ctx context.Context, id string) (T, error) { return eventstore.Read(ctx, s.users, id, view) })
}
