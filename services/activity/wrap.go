package activity

import (
	"context"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/timeline"
)

// A Feed returns a page of a user's feed. If more remain, last is the sort key of its last chirp.
type Feed func(ctx context.Context, user string, page eventstore.Range) (chirps []timeline.Chirp, last string, err error)

// Wrapped is [New] with something in front of the service's own Feed. It is how "chirper set mode sync"
// brings in the naive design, and a copy of this service doesn't need it.
func Wrapped(wrap func(own Feed) Feed) kit.OpenFunc {
	return func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		s := new(service)
		opened, err := s.open(ctx, env)
		if err == nil && wrap != nil {
			s.feed = wrap(s.feed)
		}
		return opened, err
	}
}
