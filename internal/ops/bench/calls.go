package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/direct"
	"github.com/chirper/chirper/internal/ops/bench/load"
	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

const (
	pageSize = 20
	patience = 30 * time.Second // for any one thing to arrive
)

// The load shares its cores with the system, so it does without what package client adds.
var (
	transport = &http.Transport{MaxIdleConnsPerHost: 2048, DisableCompression: true, ResponseHeaderTimeout: 10 * time.Minute}
	bodies    = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

// send gives a successful response to read.
func send(ctx context.Context, method, url, token string, header http.Header, body []byte, read func(*http.Response) error) error {
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if header != nil {
		req.Header = header
	}
	req.Header.Set("Authorization", "Bearer "+token)
	res, err := transport.RoundTrip(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode < http.StatusBadRequest {
		return read(res)
	}
	refusal := problem.Read(res)
	_, _ = io.Copy(io.Discard, res.Body)
	if client.IsTransient(refusal) && refusal.Code != problem.OutcomeUnknown {
		return fmt.Errorf("%w: %w", load.ErrRefused, refusal)
	}
	return fmt.Errorf("%s %s: %w", method, req.URL.Path, refusal)
}

// ask is send for a user. It gives check the body, which is good only until check returns.
func (b *bench) ask(ctx context.Context, u *user, method, path string, header http.Header, body []byte, check func([]byte) error) (offset string, err error) {
	err = send(ctx, method, b.operator.URL+path, u.token, header, body, func(res *http.Response) error {
		response := bodies.Get().(*bytes.Buffer)
		defer bodies.Put(response)
		response.Reset()
		if _, err := response.ReadFrom(res.Body); err != nil {
			return err
		}
		if err := check(response.Bytes()); err != nil {
			return fmt.Errorf("%s %s has a wrong response: %w", method, path, err)
		}
		offset = res.Header.Get("Chirper-Offset")
		return nil
	})
	return offset, err
}

// readPage checks that every page is full, and one in a hundred chirp by chirp: decoding all would
// cost more than serving them does.
func (b *bench) readPage(ctx context.Context, u *user, path string, belongs func(author string) bool) error {
	_, err := b.ask(ctx, u, http.MethodGet, path, nil, nil, func(body []byte) error {
		if n := bytes.Count(body, []byte(`"uuid":`)); n != pageSize {
			return fmt.Errorf("it has %d chirps", n)
		}
		if rand.IntN(100) > 0 {
			return nil
		}
		return checkPage(body, belongs)
	})
	return err
}

func checkPage(body []byte, belongs func(author string) bool) error {
	var page []chirpapi.ChirpPosted
	err := json.Unmarshal(body, &page)
	for i, c := range page {
		if !belongs(c.UserID) || c.Message == "" || i > 0 && (c.Timestamp.After(page[i-1].Timestamp) || c == page[i-1]) {
			return fmt.Errorf("the chirp %s/%s is out of place", c.UserID, c.UUID)
		}
	}
	return err
}

func (b *bench) readFeedOf(ctx context.Context, u *user, query string) error {
	return b.readPage(ctx, u, "/api/activity/"+u.id+"/feed"+query, func(author string) bool { return author == u.id || u.friends[author] != nil })
}

func (b *bench) readFeed(ctx context.Context) error { return b.readFeedOf(ctx, b.anyone(), "") }

// readUncachedFeed asks for the chirps before the year 9999, since only a page with no cursor is cached.
func (b *bench) readUncachedFeed(ctx context.Context) error {
	return b.readFeedOf(ctx, b.anyone(), kit.NextPage("", "9999", pageSize))
}

func (b *bench) readProfile(ctx context.Context) error {
	id := b.anyone().id
	return b.readPage(ctx, b.anyone(), "/api/chirps/"+id, func(author string) bool { return author == id })
}

func (b *bench) postAs(ctx context.Context, u *user, id string) error {
	body := fmt.Appendf(nil, `{"uuid":%q,"message":%q}`, id, b.message(rand.Int()))
	_, err := b.ask(ctx, u, http.MethodPost, "/api/chirps/"+u.id, nil, body, func(response []byte) error {
		if !bytes.Contains(response, []byte(id)) {
			return fmt.Errorf("it is not the chirp %s", id)
		}
		return nil
	})
	return err
}

func (b *bench) postAny(ctx context.Context) error {
	return b.postAs(ctx, b.anyone(), uuid.NewString())
}

// like returns the chirp's path, its count and the like's offset.
func (b *bench) like(ctx context.Context, f follow, n int) (path string, likes int, offset string, err error) {
	path = "/api/chirps/" + chirpapi.Key(f.friend.id, chirpID(f.friend.id, n))
	offset, err = b.ask(ctx, f.follower, http.MethodPut, path+"/likes/"+f.follower.id, http.Header{"Friend-Token": {f.token}}, nil, countOf(&likes, 1))
	return path, likes, offset, err
}

func (b *bench) likeAny(ctx context.Context) error {
	f, chirp := b.nextLike()
	_, _, _, err := b.like(ctx, f, chirp)
	return err
}

func countOf(likes *int, atLeast int) func([]byte) error {
	return func(body []byte) error {
		var response struct{ Likes int }
		err := json.Unmarshal(body, &response)
		if *likes = response.Likes; err == nil && response.Likes < atLeast {
			err = fmt.Errorf("it has %d likes, and should have %d or more", response.Likes, atLeast)
		}
		return err
	}
}

// listen opens a user's "live" or "updates" socket, waits for its first frame, and gives the others to hear until ctx ends.
func listen(ctx context.Context, gateway string, u *user, route string, hear func(frame []byte)) error {
	opening, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	options := &websocket.DialOptions{HTTPClient: direct.UnlessTLS, HTTPHeader: http.Header{"Authorization": {"Bearer " + u.token}}}
	ws, _, err := websocket.Dial(opening, gateway+"/api/activity/"+u.id+"/"+route, options) //nolint:bodyclose // Dial has.
	if err != nil {
		return err
	}
	if route == "updates" {
		if err := ws.Write(opening, websocket.MessageText, []byte("{}")); err != nil {
			return err
		}
	}
	if _, _, err := ws.Read(opening); err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = ws.CloseNow() })
	go func() {
		for _, frame, err := ws.Read(context.Background()); err == nil; _, frame, err = ws.Read(context.Background()) {
			hear(frame)
		}
	}()
	return nil
}

// arrival waits for something that has been promised.
func arrival(ctx context.Context, arrived <-chan struct{}, what string) error {
	select {
	case <-arrived:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		return fmt.Errorf("%s within %s", what, patience)
	}
}
