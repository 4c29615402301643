package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/ops/client"
)

// people are the graph's users in a system, and what they have posted for others to like.
type people struct {
	users      []*user
	follows    []follow
	chirpsEach int // each has posted at least the chirps that chirpID numbers from 0 to this
	posted     int // by the fixture, in all
	likes      atomic.Int64
	crowded    bool
}

type user struct {
	id, token string
	friends   map[string]*user
}

// A follow has the token that lets its follower like its friend's chirps.
type follow struct {
	follower, friend *user
	token            string
}

func (p *people) anyone() *user { return p.users[mathrand.IntN(len(p.users))] }

// nextLike returns a follow and a chirp of its friend, in turn: a repeated like would write no event.
func (p *people) nextLike() (f follow, chirp int) {
	n := int(p.likes.Add(1))
	return p.follows[n%len(p.follows)], (n/len(p.follows) + n%len(p.follows)) % (p.chirpsEach - likedByFixture)
}

func chirpID(author string, n int) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, fmt.Append(nil, author, "/", n)).String()
}

// message is about 110 characters. One in five has a tag, one in ten a link, and one in twenty a mention.
func (p *people) message(n int) string {
	words := strings.Fields("a log keeps every event in order and each reader folds it into tables of its own while the birds sing at dawn over the river")
	dice := mathrand.New(mathrand.NewPCG(uint64(n), 0))
	var text strings.Builder
	for text.Len() < 100 {
		text.WriteString(words[dice.IntN(len(words))] + " ")
	}
	switch kind := dice.IntN(20); {
	case kind < 4:
		fmt.Fprintf(&text, "#topic%d", dice.IntN(50))
	case kind < 6:
		fmt.Fprintf(&text, "https://example.com/notes/%d", n)
	case kind < 7:
		text.WriteString("@" + p.users[dice.IntN(len(p.users))].id)
	default:
		fmt.Fprint(&text, n)
	}
	return text.String()
}

func (b *bench) newPeople(prefix string) *people {
	p := &people{chirpsEach: 20}
	for i := range b.Graph {
		u := &user{id: fmt.Sprint(prefix, i), friends: map[string]*user{}}
		p.users = append(p.users, u)
	}
	for i, u := range p.users {
		for _, friend := range b.Graph[i] {
			u.friends[p.users[friend].id], p.follows = p.users[friend], append(p.follows, follow{follower: u, friend: p.users[friend]})
		}
	}
	mathrand.New(mathrand.NewPCG(b.Seed, 0)).Shuffle(len(p.follows), reflect.Swapper(p.follows))
	return p
}

// populate makes sure that there is a system with the graph's users in it, and that its consumers have caught up.
func (b *bench) populate(ctx context.Context) (err error) {
	switch {
	case b.people != nil:
	case b.Running != nil:
		err = b.signUp(ctx)
	default:
		err = b.startWithPeople(ctx)
	}
	if err == nil && b.own != nil {
		for i, f := range b.follows { // They last an hour, so each scenario gets new ones.
			b.follows[i].token = b.own.keys.Friend(f.follower.id, f.friend.id, time.Now()).Token
		}
	}
	if err == nil {
		_, err = b.settle(ctx)
	}
	return err
}

// signUp goes through the API, which is all that a running system offers.
func (b *bench) signUp(ctx context.Context) error {
	p, password := b.newPeople("bench_"+strings.ToLower(rand.Text()[:4])+"_"), rand.Text()
	gateway := client.Client{URL: b.operator.URL, MustRespond: true}
	as := func(u *user) client.User {
		return client.User{Client: client.Client{URL: gateway.URL, Token: u.token, MustRespond: true}, ID: u.id}
	}
	err := b.inParallel(ctx, "users signed up", len(p.users), 4, func(ctx context.Context, i int) error {
		joined, err := gateway.Join(ctx, p.users[i].id, "Benchmark", password)
		p.users[i].token = joined.Token
		return err
	})
	if err == nil {
		err = b.inParallel(ctx, "follows made", len(p.follows), 64, func(ctx context.Context, i int) (err error) {
			p.follows[i].token, err = as(p.follows[i].follower).Follow(ctx, p.follows[i].friend.id)
			return err
		})
	}
	if err == nil {
		err = b.inParallel(ctx, "chirps posted", p.chirpsEach*len(p.users), 64, func(ctx context.Context, i int) error {
			u := p.users[i%len(p.users)]
			return as(u).Retry(ctx, http.MethodPost, "/api/chirps/"+u.id, client.Fields{"uuid": chirpID(u.id, i/len(p.users)), "message": p.message(i)}, nil)
		})
	}
	b.people = p
	return err
}

// inParallel does n things, and shows its progress.
func (b *bench) inParallel(ctx context.Context, what string, n, workers int, do func(ctx context.Context, i int) error) error {
	b.say("0 of %d %s", n, what)
	var next atomic.Int64
	progress := time.NewTicker(5 * time.Second)
	defer progress.Stop()
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() (err error) {
			for i := int(next.Add(1) - 1); i < n && err == nil; i = int(next.Add(1) - 1) {
				select {
				case <-progress.C:
					b.say("%d of %d %s", i, n, what)
				default:
				}
				err = do(ctx, i)
			}
			return err
		})
	}
	return group.Wait()
}
