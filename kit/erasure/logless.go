package erasure

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// JoinWithoutLog is [Join] for a service whose every instance has its own copy of other logs, such as a search
// index. Each instance takes part by itself, under its number, and answers in its heartbeats.
//
// Erase is called for each step, until it succeeds. In the step [friendapi.Copies], let it catch up with the
// request's Logs and scrub its files.
func JoinWithoutLog(env *kit.Env, service *kit.Service, erase func(context.Context, friendapi.ErasureRequested) error) {
	name := instanceName(env)
	var unheard sync.Map // its keys are answers
	service.Notice = func() string {
		n := notice{Participant: name}
		for answer := range unheard.Range {
			n.Answers = append(n.Answers, answer.(friendapi.DataErased))
		}
		slices.SortFunc(n.Answers, func(a, b friendapi.DataErased) int { return strings.Compare(a.UserID, b.UserID) }) // Another text is news.
		return n.String()
	}

	r := newRequests(memory.New(), env.Stream(friendapi.Log), name) // So each start reads friend's log again.
	answer := func(ctx context.Context, request friendapi.ErasureRequested) error {
		if err := r.projection.CatchUp(ctx); err != nil { // It may have been confirmed since.
			return err
		}
		if err := r.inTurn(ctx, func() error { return erase(ctx, request) }); err != nil {
			return err
		}
		unheard.Store(answerTo(request), nil)
		context.AfterFunc(ctx, func() { unheard.Delete(answerTo(request)) })
		return nil
	}
	service.Tasks = append(service.Tasks,
		func(ctx context.Context) {
			if r.projection.CreateTables(ctx) == nil { // In memory, that fails only once ctx has ended.
				r.projection.Run(ctx, nil)
			}
		},
		func(ctx context.Context) { r.serve(ctx, func(string) bool { return true }, answer) },
	)
}
