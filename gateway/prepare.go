package gateway

import (
	"net/http"

	"github.com/google/uuid"

	"github.com/chirper/chirper/kit"
)

// prepare is what happens to a request once, however many instances it is tried on.
func (p *proxiedRequest) prepare(w http.ResponseWriter, r *http.Request) error {
	if p.Classic {
		p.signInByPath(r)
	}
	p.Keys.Translate(r)
	if !isWrite(r) {
		return nil
	}
	// A write that has its idempotency key before the first try can be retried on any instance. The
	// response has the key, so that the client can retry too.
	if r.Header.Get(kit.KeyHeader) == "" {
		r.Header.Set(kit.KeyHeader, uuid.NewString())
		w.Header().Set(kit.KeyHeader, r.Header.Get(kit.KeyHeader))
	}
	if user, err := p.Keys.User(r); err == nil && p.writes != nil {
		return p.writes.Take(p.writer(user))
	}
	return nil
}
