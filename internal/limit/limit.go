// Package limit keeps a token bucket for each of many clients, in bounded memory.
package limit

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/chirper/chirper/internal/problem"
)

const remembered = 50_000

// Buckets are rate limits by key. The one that was unused for longest is forgotten first.
type Buckets struct {
	what    string
	rate    rate.Limit
	burst   int
	buckets *lru.Cache[string, *rate.Limiter]
}

// New returns buckets that refill at perSecond. What names the thing counted, in the plural.
func New(what string, perSecond float64, burst int) *Buckets {
	buckets, _ := lru.New[string, *rate.Limiter](remembered) // It fails only on a size below 1.
	return &Buckets{what: what, rate: rate.Limit(perSecond), burst: burst, buckets: buckets}
}

// Take counts one, unless the bucket is empty.
func (b *Buckets) Take(key string) error {
	if bucket := b.bucket(key); !bucket.Allow() {
		return b.refusal(bucket)
	}
	return nil
}

// Check fails if the bucket is empty, and counts nothing.
func (b *Buckets) Check(key string) error {
	if bucket, known := b.buckets.Get(key); known && bucket.Tokens() < 1 {
		return b.refusal(bucket)
	}
	return nil
}

// Charge counts one that has already happened, if need be as a debt.
func (b *Buckets) Charge(key string) { b.bucket(key).Reserve() }

func (b *Buckets) bucket(key string) *rate.Limiter {
	if bucket, known := b.buckets.Get(key); known {
		return bucket
	}
	fresh := rate.NewLimiter(b.rate, b.burst)
	if other, raced, _ := b.buckets.PeekOrAdd(key, fresh); raced {
		return other
	}
	return fresh
}

func (b *Buckets) refusal(bucket *rate.Limiter) error {
	err := problem.New(problem.RateLimited, "too many %s: wait a little", b.what)
	err.RetryAfter = time.Duration((1 - bucket.Tokens()) / float64(b.rate) * float64(time.Second))
	return err
}
