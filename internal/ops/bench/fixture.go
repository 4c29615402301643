package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// counting is an entity for any of the services' logs, which knows only how many events it has. No
// service has its version, so none reads its snapshots.
var counting = eventstore.Entity[int]{
	Events:  []eventstore.Payload{friendapi.UserCreated{}, friendapi.FriendAdded{}, chirpapi.ChirpPosted{}, likeapi.ChirpLiked{}},
	Apply:   func(events int, _ eventstore.Payload) int { return events + 1 },
	Version: -1,
}

// An entry is one command of a fixture. Its events are made from the number that its entity has.
type entry struct {
	key, id string
	events  func(before int) []eventstore.Payload
}

func (e entry) write(ctx context.Context, to *eventstore.Entities[int]) error {
	_, err := eventstore.Execute(ctx, to, eventstore.Command{Key: e.key, ID: e.id, Request: e.key}, func(before int) (bool, []eventstore.Payload, error) {
		return true, e.events(before), nil
	})
	return err
}

func userEntry(id string, friends []string) entry {
	return entry{key: id, events: func(int) []eventstore.Payload {
		events := []eventstore.Payload{friendapi.UserCreated{UserID: id, Name: "Benchmark " + id}}
		for _, friend := range friends {
			events = append(events, friendapi.FriendAdded{UserID: id, FriendID: friend})
		}
		return events
	}}
}

func chirpEntry(author string, n int, message string) entry {
	posted := chirpapi.ChirpPosted{UserID: author, UUID: chirpID(author, n), Message: message, Timestamp: time.Now().UTC().Truncate(time.Microsecond)}
	return entry{chirpapi.Key(author, posted.UUID), author + ":" + posted.UUID, func(int) []eventstore.Payload { return []eventstore.Payload{posted} }}
}

// likeEntry must be for a chirp that has only had likes, and none of this liker's.
func likeEntry(liker, author string, n int) entry {
	id := chirpID(author, n)
	return entry{key: chirpapi.Key(author, id), id: liker + ":" + id, events: func(before int) []eventstore.Payload {
		return []eventstore.Payload{likeapi.ChirpLiked{UserID: author, UUID: id, LikerID: liker, Likes: before + 1}}
	}}
}

// A filling is n entries for one log.
type filling struct {
	log   string
	n     int
	entry func(i int) entry
}

// fill writes straight into the logs while the services are down, which skips HTTP and the hashing of
// passwords. The consumers then build their tables as they always do.
func (b *bench) fill(ctx context.Context, fillings ...filling) error {
	b.own.kill(b.own.services...)
	for _, f := range fillings {
		entities, closeLog, err := b.own.openLog(ctx, f.log)
		if err != nil {
			return err
		}
		err = b.inParallel(ctx, "entries in the "+f.log+" log", f.n, 1000, func(ctx context.Context, i int) error { return f.entry(i).write(ctx, entities) })
		if closeLog(); err != nil {
			return err
		}
	}
	b.say("starting the services")
	if err := b.own.restart(ctx, b.own.services...); err != nil {
		return err
	}
	_, err := b.settle(ctx)
	return err
}

func (p place) openLog(ctx context.Context, name string) (_ *eventstore.Entities[int], closeLog func(), err error) {
	store, err := p.open(ctx, name)
	if err != nil {
		return nil, nil, err
	}
	log, err := eventstore.OpenLog(ctx, store, eventstore.LogConfig{Name: name})
	if err != nil {
		return nil, nil, errors.Join(err, store.Close())
	}
	return eventstore.NewEntities(log, counting), func() { log.Close(); _ = store.Close() }, nil
}

// likedByFixture is how many of each user's newest chirps the fixture spreads its likes over.
const likedByFixture = 3

// startWithPeople starts a new system. Each user has 20 chirps, and every fourth follow has led to a like.
func (b *bench) startWithPeople(ctx context.Context) error {
	if err := b.newSystem(ctx); err != nil {
		return err
	}
	p := b.newPeople("bench_")
	for _, u := range p.users {
		u.token = b.own.signIn(u.id).token
	}
	b.people = p
	users := filling{friendapi.Log, len(p.users), func(i int) entry {
		var friends []string
		for _, friend := range b.Graph[i] {
			friends = append(friends, p.users[friend].id)
		}
		return userEntry(p.users[i].id, friends)
	}}
	likes := filling{likeapi.Log, len(p.follows) / 4, func(i int) entry {
		return likeEntry(p.follows[4*i].follower.id, p.follows[4*i].friend.id, p.chirpsEach-1-i%likedByFixture)
	}}
	return b.fill(ctx, users, p.chirpsUpTo(p.chirpsEach*len(p.users)), likes)
}

// chirpsUpTo has everyone post in turn, until the fixture has so many chirps.
func (p *people) chirpsUpTo(total int) filling {
	from := p.posted
	p.posted = max(from, total)
	return filling{chirpapi.Log, p.posted - from, func(i int) entry {
		i += from
		return chirpEntry(p.users[i%len(p.users)].id, i/len(p.users), p.message(i))
	}}
}

// signIn returns a user with the token that signing in would give.
func (s *system) signIn(id string) *user {
	return &user{id: id, token: s.keys.Session(id, time.Now()).Token}
}

// The crowd follows the star, and the reader follows half of the crowd.
const (
	star   = "bench_star"
	reader = "bench_reader"
)

func fan(i int) string { return fmt.Sprint("bench_fan_", i) }

// addCrowd adds 10,000 users who each follow the star and three others. Those whom the reader follows have five chirps each.
func (b *bench) addCrowd(ctx context.Context) error {
	if err := b.populate(ctx); err != nil || b.crowded {
		return err
	}
	b.crowded = true
	var followed []string
	for i := range b.scaled(5000) {
		followed = append(followed, fan(i))
	}
	named := []entry{userEntry(star, nil), userEntry(reader, followed)}
	users := filling{friendapi.Log, len(named) + b.scaled(10_000), func(i int) entry {
		if i < len(named) {
			return named[i]
		}
		friends := []string{star}
		for next := range min(3, len(b.users)) {
			friends = append(friends, b.users[(i+next)%len(b.users)].id)
		}
		return userEntry(fan(i-len(named)), friends)
	}}
	chirps := filling{chirpapi.Log, 5 * len(followed), func(i int) entry {
		return chirpEntry(followed[i%len(followed)], i/len(followed), b.message(i))
	}}
	return b.fill(ctx, users, chirps)
}
