package presence

import (
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/member"
)

// Needs is what [Open] takes.
//
// Deprecated: Use [kit.Env].
type Needs struct {
	Interval time.Duration // between a connection's heartbeats
	Keys     *kit.Keys

	// Peers returns the URLs of the other instances, and a channel that is closed when they may have changed.
	Peers func() (urls []string, changed <-chan struct{})
}

// Open opens the service for package member.
//
// Deprecated: Use [Every].
func Open(needs Needs) *member.Service {
	env := &kit.Env{Name: Name, Keys: needs.Keys, Instances: func(string) ([]string, <-chan struct{}) { return needs.Peers() }}
	service, _ := member.FromKit(open(env, needs.Interval), nil)
	return service
}
