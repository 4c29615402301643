package main

import (
	"context"
	"fmt"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
)

const (
	defaultPresenceInterval = 10 * time.Second
	minPresenceInterval     = 100 * time.Millisecond
)

var errPresenceInterval = fmt.Errorf("--presence-interval must be %s or more, such as 10s", minPresenceInterval)

// extraNames are the services that have no log, and that the four with one know nothing of.
var extraNames = []string{}

// openExtra is their wiring.
func (s *serve) openExtra(_ context.Context, name string, _ *member.Member, _ *token.Keys, _ func(log string) eventstore.Source) (*member.Service, error) {
	return nil, fmt.Errorf("there is no service %q", name)
}
