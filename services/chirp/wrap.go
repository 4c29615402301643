package chirp

import (
	"context"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/timeline"
)

// A Fill adds to chirps their counts, and whether the reader likes them.
type Fill func(ctx context.Context, reader string, chirps []timeline.Chirp) error

// Wrapped is [New] with something in front of the service's own Fill. It is how "chirper set mode sync"
// brings in the naive design, and a copy of this service doesn't need it.
func Wrapped(wrap func(own Fill) Fill) kit.OpenFunc {
	return func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		s := new(service)
		opened, err := s.open(ctx, env)
		if err == nil && wrap != nil {
			s.fill = wrap(s.fill)
		}
		return opened, err
	}
}
