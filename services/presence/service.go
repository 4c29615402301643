// Package presence is the service that knows who is online. It has no log and no store, and reads no
// stream: all that it knows comes again within one interval.
//
// Each connection beats once an interval, and each instance tells the others of the beats that it
// hears. They all keep each person's latest beat, so they agree whatever comes twice or out of order.
package presence

import (
	"context"
	"time"

	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
)

// Name is the service's.
const Name = "presence"

// Needs is all that the service is given.
type Needs struct {
	Interval time.Duration // between a connection's beats
	Keys     *token.Keys

	// Peers returns the URLs of the other instances, and a channel that is closed when they may have changed.
	Peers func() (urls []string, changed <-chan struct{})
}

type service struct {
	Needs
	hub *hub
}

// Open returns what there is to run.
func Open(needs Needs) *member.Service {
	s := &service{needs, newHub(needs.Interval)}
	return &member.Service{Routes: s.routes(), Tasks: []func(context.Context){s.hub.run, s.followPeers}}
}
