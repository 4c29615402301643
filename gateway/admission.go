package gateway

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/internal/rest"
)

// stampTimeout is shorter than the time after which a newcomer's heartbeats would count as stopped.
const stampTimeout = time.Second

// admission lets only instances of one log, in one store, serve under a name. With two, each request would
// see another history.
type admission struct {
	token func() string
	onLog func(service string)

	logs    sync.Map                  // of each service, its knownLog; kept while it is down
	refused *lru.Cache[string, error] // by instance id
}

type knownLog struct {
	epoch string
	since time.Time
}

// Admit implements [locator.Router]. A refusal lasts as long as the instance, which would otherwise take
// over while the right one restarts.
func (a *admission) Admit(newcomer locator.Registration, peers []locator.Registration) (settled bool, err error) {
	value, seen := a.logs.Load(newcomer.Service)
	known, _ := value.(knownLog)
	if !seen && newcomer.Partitions > 0 && a.onLog != nil {
		a.onLog(newcomer.Service)
	}
	if earlier, refused := a.refused.Get(newcomer.ID); refused || newcomer.Log.Epoch == "" {
		return true, earlier
	}
	peers = slices.DeleteFunc(peers, func(peer locator.Registration) bool { return peer.Log.Epoch == "" })
	replaces := len(peers) == 0 && newcomer.Log.Adopted >= known.since.UnixMilli()
	switch {
	case known.epoch == newcomer.Log.Epoch:
		settled, err = a.checkStore(newcomer, peers)
	case !seen || replaces:
		a.logs.Store(newcomer.Service, knownLog{newcomer.Log.Epoch, time.Now()})
		settled = true
	default:
		err = fmt.Errorf(`its store has another log than the %s service (epoch %s, not %s): start it with that service's --data and --store; `+
			`or, to change to this store, stop all instances of %[1]s and run "chirper replace %[1]s" on it`, newcomer.Service, newcomer.Log.Epoch, known.epoch)
	}
	if err != nil {
		a.refused.Add(newcomer.ID, err)
		slog.Error("refused an instance", "instance", newcomer.String(), "url", newcomer.URL, "pid", newcomer.PID, "reason", err)
	}
	return settled, err
}

// checkStore asks a peer whether it sees what the newcomer wrote. While none can tell, the newcomer serves,
// since it may be meant to replace them.
func (a *admission) checkStore(newcomer locator.Registration, peers []locator.Registration) (settled bool, _ error) {
	ctx, cancel := context.WithTimeout(context.Background(), stampTimeout)
	defer cancel()
	for _, peer := range peers {
		var shared bool
		if !peer.Ready || newcomer.Log.Stamp == "" || rest.Call(ctx, http.MethodGet, peer.URL+"/internal/stamps/"+url.PathEscape(newcomer.Log.Stamp), a.token(), nil, &shared) != nil {
			continue
		}
		if shared {
			return true, nil
		}
		return false, fmt.Errorf("it has a copy of the store that %s uses at %s: start it with that instance's --data and --store; "+
			"or, to change to the copy, stop all instances of %s and then start this one again", peer.Instance, peer.URL, peer.Service)
	}
	return len(peers) == 0, nil
}
