package revocation

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/rest"
)

// Path is where a gateway serves its copy to the others.
const Path = "/internal/revocations"

// Peers exchanges a copy with the other gateways. One of them may have heard of a revocation just before the
// friend service went down, or while this gateway was down itself.
type Peers struct {
	copy  *Copy
	id    string
	token func() string

	asking, versions sync.Map // by URL
}

type offer struct {
	Version string `json:"version"`
	List    *list  `json:"list,omitempty"` // unless the asker has this version
}

// NewPeers returns the exchange for a copy. Token returns a member's token.
func NewPeers(c *Copy, token func() string) *Peers {
	return &Peers{copy: c, id: rand.Text(), token: token}
}

// ServeHTTP checks no credentials.
func (p *Peers) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.copy.writing.Lock()
	o := offer{Version: fmt.Sprint(p.id, "-", p.copy.Version())}
	if query := r.URL.Query(); query.Get("have") != o.Version && query.Get("from") != p.id {
		o.List = p.copy.list
	}
	body, _ := json.Marshal(o) // It has only numbers, text and times that came from JSON.
	p.copy.writing.Unlock()
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(body) // If the peer has gone there is nobody to tell.
}

// Fetch merges the copies of those gateways that respond. It waits for a slow one only briefly, and doesn't
// ask that again until it is done.
func (p *Peers) Fetch(ctx context.Context, gateways []string) {
	done := make(chan struct{}, len(gateways))
	asked := 0
	for _, gateway := range gateways {
		if _, busy := p.asking.LoadOrStore(gateway, true); !busy {
			asked++
			go func() {
				p.fetch(ctx, gateway)
				p.asking.Delete(gateway)
				done <- struct{}{}
			}()
		}
	}
	patience := time.After(time.Second)
	for range asked {
		select {
		case <-done:
		case <-patience:
			return
		}
	}
}

func (p *Peers) fetch(ctx context.Context, gateway string) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	have, _ := p.versions.LoadOrStore(gateway, "")
	query := url.Values{"from": {p.id}, "have": {have.(string)}}
	var o offer
	if rest.Call(ctx, http.MethodGet, gateway+Path+"?"+query.Encode(), p.token(), nil, &o) != nil {
		return
	}
	p.versions.Store(gateway, o.Version)
	if o.List != nil {
		p.copy.merge(o.List)
	}
}
