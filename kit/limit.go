package kit

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/chirper/chirper/internal/problem"
)

const remembered = 50_000

// A Limiter keeps a token bucket for each of many keys, such as users, in bounded memory: the one that
// was unused for longest is forgotten first. Its errors are [RateLimited], with Retry-After.
type Limiter struct {
	what    string
	rate    rate.Limit
	burst   int
	buckets *lru.Cache[string, *rate.Limiter]
}

// NewLimiter returns a limiter whose buckets refill at perSecond. What names the thing counted, in the plural.
func NewLimiter(what string, perSecond float64, burst int) *Limiter {
	buckets, _ := lru.New[string, *rate.Limiter](remembered) // It fails only on a size below 1.
	return &Limiter{what: what, rate: rate.Limit(perSecond), burst: burst, buckets: buckets}
}

// Take counts one, unless the bucket is empty.
func (l *Limiter) Take(key string) error {
	if bucket := l.bucket(key); !bucket.Allow() {
		return l.refusal(bucket)
	}
	return nil
}

// Check fails if the bucket is empty, and counts nothing.
func (l *Limiter) Check(key string) error {
	if bucket, known := l.buckets.Get(key); known && bucket.Tokens() < 1 {
		return l.refusal(bucket)
	}
	return nil
}

func (l *Limiter) bucket(key string) *rate.Limiter {
	if bucket, known := l.buckets.Get(key); known {
		return bucket
	}
	fresh := rate.NewLimiter(l.rate, l.burst)
	if other, raced, _ := l.buckets.PeekOrAdd(key, fresh); raced {
		return other
	}
	return fresh
}

func (l *Limiter) refusal(bucket *rate.Limiter) error {
	err := problem.New(problem.RateLimited, "too many %s: wait a little", l.what)
	err.RetryAfter = time.Duration((1 - bucket.Tokens()) / float64(l.rate) * float64(time.Second))
	return err
}
