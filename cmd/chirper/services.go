package main

import (
	"context"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/ops/naive"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/activity"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like"
	"github.com/chirper/chirper/services/like/likeapi"
	"github.com/chirper/chirper/services/media/mediaapi"
	"github.com/chirper/chirper/services/presence"
	"github.com/chirper/chirper/services/search"
)

var (
	// logNames are also the names of the services that own the logs.
	logNames = []string{friendapi.Log, chirpapi.Log, likeapi.Log, activityapi.Log, mediaapi.Log}

	serviceNames = slices.Concat(logNames, []string{presence.Name, search.Name})

	// optionalNames are the services that a deployment may go without. Where one has never run, it is not missed.
	optionalNames = []string{mediaapi.Log}
)

// required leaves the optional services out of some names.
func required(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(optionalNames, name) })
}

// open opens the built-in service that env names. The naive calls do nothing until "chirper set mode sync".
func (s *serve) open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	env.EraseAfter = time.Duration(s.eraseAfter)
	calls := naive.Calls{Env: env}
	services := map[string]kit.OpenFunc{
		friendapi.Log:   friend.New,
		likeapi.Log:     like.Wrapped(calls.Permit),
		chirpapi.Log:    chirp.Wrapped(calls.Fill),
		activityapi.Log: activity.Wrapped(calls.Feed),
		mediaapi.Log:    s.mediaConfig.Open,
		presence.Name:   presence.Every(s.presenceInterval),
		search.Name:     search.New,
	}
	service, err := services[env.Name](ctx, env)
	if err == nil && !s.NoStore {
		service.Routes = naive.Routes(service.Routes)
	}
	return service, err
}
