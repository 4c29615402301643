// Package media is the service that keeps pictures. Its log says who uploaded what and where it is shown. The
// bytes are in a blob store, each picture's encrypted with a key of its own.
//
// It calls no service, and none calls it. An upload returns a ticket, which the client hands to chirp or friend,
// and this service reads in their logs what became of it.
package media

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/blob"
	"github.com/chirper/chirper/kit/picture"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// The defaults of a [Config].
const (
	DefaultTTL   = 24 * time.Hour
	DefaultQuota = 1 << 30
)

// Config describes the service. Only Blobs must be set.
type Config struct {
	// Blobs is shared by all instances.
	Blobs blob.Store

	// TTL is how long a ticket works, and so how long an unused upload is served.
	TTL time.Duration

	// Grace is how long a key outlives both its ticket and its picture's URLs. It must cover a write that was
	// on its way, and the difference between two machines' clocks. By default it is an hour for each day of
	// the TTL, and at least 12 seconds.
	Grace time.Duration

	// Quota is how many bytes are stored for one user.
	Quota int64
}

type service struct {
	env      *kit.Env
	config   Config
	log      *eventstore.Log
	uploads  *eventstore.Entities[upload]
	accounts *accounts.Directory
	avatars  avatars
	holdings holdings
	catchUps []func(context.Context, time.Time) error

	rate    *kit.Limiter
	queue   *picture.Queue
	serving *semaphore.Weighted
	warning rate.Sometimes
}

// Open opens the service's log and returns what there is to run.
func (c Config) Open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	c.TTL, c.Quota = cmp.Or(c.TTL, DefaultTTL), cmp.Or(c.Quota, DefaultQuota)
	c.Grace = cmp.Or(c.Grace, max(c.TTL/24, storeTimeout+2*time.Second))
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	friendLog := env.Stream(friendapi.Log)
	s := &service{
		env: env, config: c, log: log,
		accounts: accounts.New(env.Store, friendLog),
		avatars:  newAvatars(env.Store, friendLog),
		holdings: newHoldings(env.Store, log),
		rate:     kit.NewLimiter("uploads", 0.5, 60),
		queue:    picture.NewQueue(),
		serving:  semaphore.NewWeighted(maxServing),
		warning:  rate.Sometimes{Interval: time.Minute},
	}
	s.uploads = eventstore.NewEntities(log, s.entity())
	chirps, profiles := s.newChirpReactor(), s.newAvatarReactor()
	s.catchUps = append(s.catchUps, kit.CatchUp(chirps), kit.CatchUp(profiles))
	service := &kit.Service{
		Routes: s.routes(chirps, profiles), Log: log,
		Consumers: []*eventstore.Consumer{s.accounts.Projection, s.avatars.projection, s.holdings.projection, chirps, profiles},
		Checks:    []func(context.Context) eventstore.Verdict{s.verify},
	}
	s.serveArchive(service.Routes)
	s.joinErasure(service)
	return service, nil
}
