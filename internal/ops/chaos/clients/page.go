package clients

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"
)

// A Page is a feed that is kept current by its socket alone, as in a browser that stays open.
type Page struct {
	crowd *Crowd

	mu     sync.Mutex
	chirps map[string]shownChirp // by uuid
	since  time.Time             // It has all that are newer.
}

type shownChirp struct {
	UUID        string    `json:"uuid"`
	Timestamp   time.Time `json:"timestamp"`
	Likes       int       `json:"likes"`
	LikesOffset int64     `json:"likesOffset"`
}

// NewPage returns the lurker's. That user's follows never change, so only a fault makes the server send the feed anew.
func (c *Crowd) NewPage() *Page { return &Page{crowd: c, chirps: map[string]shownChirp{}} }

// Run keeps the socket open until ctx ends.
func (p *Page) Run(ctx context.Context) {
	user := p.crowd.lurker()
	p.crowd.api.hold(ctx, "/api/activity/"+user+"/updates", p.crowd.Token(user), object{}, p.apply)
}

func (p *Page) apply(frame []byte) {
	var f struct {
		Kind       string
		shownChirp // of likes and deleted
		Chirp      shownChirp
		Chirps     []shownChirp
		Next       *string
	}
	_ = json.Unmarshal(frame, &f) // A page that can't read a frame falls behind, and is found out.
	p.mu.Lock()
	defer p.mu.Unlock()
	switch f.Kind {
	case "feed":
		p.chirps, p.since = byUUID(f.Chirps), reach(f.Chirps, f.Next != nil)
	case "chirp":
		if _, held := p.chirps[f.Chirp.UUID]; !held {
			p.chirps[f.Chirp.UUID] = f.Chirp
		}
	case "likes":
		if c, held := p.chirps[f.UUID]; held && f.LikesOffset > c.LikesOffset {
			c.Likes, c.LikesOffset = f.Likes, f.LikesOffset
			p.chirps[f.UUID] = c
		}
	case "deleted":
		delete(p.chirps, f.UUID)
	}
}

// Compare fails if the page differs from the feed as a request gets it now, as far back as both go.
func (p *Page) Compare(ctx context.Context, through *API) error {
	var feed []shownChirp
	user := p.crowd.lurker()
	header, err := through.Retry(ctx, Request{Method: http.MethodGet, Path: "/api/activity/" + user + "/feed?limit=200", Token: p.crowd.Token(user)}, &feed)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	want, since := byUUID(feed), reach(feed, header.Get("Link") != "")
	for _, c := range slices.AppendSeq(feed, maps.Values(p.chirps)) {
		shown, isShown := p.chirps[c.UUID]
		listed, isListed := want[c.UUID]
		if c.Timestamp.After(since) && c.Timestamp.After(p.since) && (isShown != isListed || shown.Likes != listed.Likes) {
			return fmt.Errorf("the open page of %s has %+v where the feed has %+v", user, shown, listed)
		}
	}
	return nil
}

func byUUID(chirps []shownChirp) map[string]shownChirp {
	all := map[string]shownChirp{}
	for _, c := range chirps {
		all[c.UUID] = c
	}
	return all
}

// reach returns the time after which a list of the newest chirps lacks none.
func reach(newest []shownChirp, hasMore bool) time.Time {
	if !hasMore || len(newest) == 0 {
		return time.Time{}
	}
	return newest[len(newest)-1].Timestamp
}
