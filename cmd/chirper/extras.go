package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/presence"
	"github.com/chirper/chirper/services/search"
)

const (
	defaultPresenceInterval = 10 * time.Second
	minPresenceInterval     = 100 * time.Millisecond
)

var errPresenceInterval = fmt.Errorf("--presence-interval must be %s or more, such as 10s", minPresenceInterval)

// extraNames are the services that have no log, and that the four with one know nothing of.
var extraNames = []string{presence.Name, search.Name}

// openExtra is their wiring.
func (s *serve) openExtra(ctx context.Context, name string, m *member.Member, keys *token.Keys, stream func(log string) eventstore.Source) (*member.Service, error) {
	if name == search.Name {
		file := filepath.Join(s.data, fmt.Sprintf("search-%d.db", s.instance))
		return search.Open(ctx, search.Needs{File: file, FriendLog: stream(friendapi.Log), ChirpLog: stream(chirpapi.Log)})
	}
	if s.presenceInterval < minPresenceInterval {
		return nil, errPresenceInterval
	}
	peers := func() ([]string, <-chan struct{}) { return m.Instances(presence.Name) }
	return presence.Open(presence.Needs{Interval: s.presenceInterval, Keys: keys, Peers: peers}), nil
}
