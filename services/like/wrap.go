package like

import (
	"context"
	"net/http"

	"github.com/chirper/chirper/kit"
)

// A Permit fails unless the liker follows the author, or is the author.
type Permit func(r *http.Request, liker, author string) error

// Wrapped is [New] with something in front of the service's own Permit. It is how "chirper set mode sync"
// brings in the naive design, and a copy of this service doesn't need it.
func Wrapped(wrap func(own Permit) Permit) kit.OpenFunc {
	return func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		s := new(service)
		opened, err := s.open(ctx, env)
		if err == nil && wrap != nil {
			s.permit = wrap(s.permit)
		}
		return opened, err
	}
}
