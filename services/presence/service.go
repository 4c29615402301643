// Package presence is the service that knows who is online. It has no log and no store, and reads no
// stream: all that it knows comes again within one interval.
//
// Each connection counts as a heartbeat once an interval, and each instance reports its heartbeats to the
// others. They all keep each person's latest, so they agree even if reports come twice or out of order.
package presence

import (
	"context"
	"time"

	"github.com/chirper/chirper/kit"
)

// Name is the service's.
const Name = "presence"

type service struct {
	env *kit.Env
	hub *hub
}

// Every returns the service, given the time between a connection's heartbeats.
func Every(interval time.Duration) kit.OpenFunc {
	return func(_ context.Context, env *kit.Env) (*kit.Service, error) { return open(env, interval), nil }
}

func open(env *kit.Env, interval time.Duration) *kit.Service {
	s := &service{env, newHub(interval)}
	return &kit.Service{Routes: s.routes(), Tasks: []func(context.Context){s.hub.run, s.followPeers}}
}
