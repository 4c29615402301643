package gateway

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/chirper/chirper/eventstore"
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

	logs    sync.Map                  // of each service, the eventstore.Identity of its log; kept while it is down
	refused *lru.Cache[string, error] // by instance id
}

var errCopy = errors.New("a copy of the store")

// Admit implements [locator.Router].
func (a *admission) Admit(newcomer locator.Registration, peers []locator.Registration) error {
	if _, seen := a.logs.Load(newcomer.Service); !seen && newcomer.Partitions > 0 && a.onLog != nil {
		a.onLog(newcomer.Service)
	}
	if newcomer.Log.Epoch == "" {
		return nil
	}
	earlier, _ := a.refused.Get(newcomer.ID)
	if errors.Is(earlier, errCopy) {
		return earlier // Otherwise it would take over while the right instance restarts.
	}
	peers = slices.DeleteFunc(peers, func(peer locator.Registration) bool { return peer.Log.Epoch == "" })
	err := a.checkLog(newcomer, len(peers) > 0)
	if err == nil {
		err = a.checkStore(newcomer, peers)
	}
	if err != nil {
		if a.refused.Add(newcomer.ID, err); earlier == nil {
			slog.Error("refused an instance", "instance", newcomer.String(), "url", newcomer.URL, "pid", newcomer.PID, "reason", err)
		}
		return err
	}
	a.logs.Store(newcomer.Service, newcomer.Log.Identity)
	return nil
}

func (a *admission) checkLog(newcomer locator.Registration, othersRun bool) error {
	value, seen := a.logs.Load(newcomer.Service)
	known, _ := value.(eventstore.Identity)
	if !seen || known.Epoch == newcomer.Log.Epoch || newcomer.Log.Adopted > known.Adopted && !othersRun {
		return nil
	}
	return fmt.Errorf(`its store has another log than the %s service (epoch %s, not %s): start it with that service's --data and --store; `+
		`or, to change to this store, stop all instances of %[1]s and run "chirper replace %[1]s" on it`, newcomer.Service, newcomer.Log.Epoch, known.Epoch)
}

// checkStore asks a peer whether it sees what the newcomer wrote. One that can't tell is no reason to keep
// out the instance that may be meant to replace it.
func (a *admission) checkStore(newcomer locator.Registration, peers []locator.Registration) error {
	ctx, cancel := context.WithTimeout(context.Background(), stampTimeout)
	defer cancel()
	for _, peer := range peers {
		var shared bool
		if newcomer.Log.Stamp == "" || rest.Call(ctx, http.MethodGet, peer.URL+"/internal/stamps/"+url.PathEscape(newcomer.Log.Stamp), a.token(), nil, &shared) != nil {
			continue
		}
		if shared {
			return nil
		}
		return fmt.Errorf("it has %w that %s uses at %s: start it with that instance's --data and --store; "+
			"or, to change to the copy, stop all instances of %s and then start this one again", errCopy, peer.Instance, peer.URL, peer.Service)
	}
	return nil
}
