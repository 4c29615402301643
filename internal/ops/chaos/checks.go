package chaos

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/retry"
)

// runChecks waits for the system to settle, and runs every check. Read models are checked on the processes
// that lived through the faults. The history is checked against logs that are read after all of those
// were killed, so that nothing counts that was only in memory.
func (r *run) runChecks(ctx context.Context, unrepaired []error, stopListeners func()) {
	recovery := check.Result{Name: "recovery", Claim: "once all is repaired, the system takes new writes, responds to every retry and catches up by itself", Unit: "steps"}
	step := func(do func(context.Context) error) bool {
		ctx, cancel := context.WithTimeout(ctx, r.checkTimeout())
		defer cancel()
		err := do(ctx)
		if recovery.Checked++; err != nil {
			recovery.Fail(nil, "%v", err)
		}
		return err == nil
	}
	repaired := time.Now()
	for _, err := range unrepaired {
		recovery.Fail(nil, "%v", err)
	}
	step(r.crowd.Resume)
	step(r.flush)
	settled := step(r.operator.settle)
	r.settledIn = time.Since(repaired)
	if settled && !r.Basic {
		step(r.eraseAgain)
		step(r.awaitTimers)
		settled = step(r.operator.settle)
	}

	var ofViews []check.Result
	if step(r.readLogs) {
		step(r.awaitReaders)
		step(r.awaitPresence)
		if settled {
			step(r.awaitPage)
			ofViews = r.checkViews(ctx)
		}
	}
	stopListeners()
	if r.system.crash != nil && step(r.system.crash) {
		step(r.readLogs)
	}
	if !r.Basic {
		step(r.lookAgain)
		step(r.crowd.RegainAccount) // It ends every session of that account, so it comes after the look at those.
	}
	if r.logs != nil {
		r.results = []check.Result{check.Once(&r.history, r.logs)}
		if r.history.Restores != nil {
			r.results = append(r.results, check.Restores(&r.history, r.logs))
		}
		r.results = append(r.results, check.Streams(&r.history, r.logs))
		r.results = append(r.results, r.checkFeatures()...)
	}
	if r.simulation.System == nil {
		r.results = append(r.results, check.Linearizable(&r.history, r.checkTimeout()))
	}
	r.results = slices.Concat(r.results, []check.Result{check.Responses(&r.history)}, ofViews, []check.Result{recovery})
	if r.system.log != nil {
		r.results = append(r.results, r.system.log.result())
	}
}

// checkTimeout grows with the run, as the logs do.
func (r *run) checkTimeout() time.Duration {
	return cmp.Or(r.simulation.Patience, stepTimeout+r.Duration/2)
}

func (r *run) flush(ctx context.Context) error {
	r.crowd.Flush(ctx)
	r.history.Ops = r.crowd.Ops()
	for _, op := range r.history.Writes() {
		if clients.InDoubt(op) {
			return fmt.Errorf("%s never got a response: %s", op, op.Tries[len(op.Tries)-1].Error)
		}
	}
	return nil
}

func (r *run) readLogs(ctx context.Context) error {
	var logs []history.Log
	for _, name := range r.Logs {
		log, err := r.operator.ReadLog(ctx, name, r.system.token, r.before[name])
		if err != nil {
			return err
		}
		log.Shared = r.Running != nil
		logs = append(logs, log)
	}
	r.logs = logs
	return nil
}

// until polls waitingFor until it returns nil. If ctx ends first, it returns the last error.
func until(ctx context.Context, waitingFor func() error) error {
	for last := error(nil); ; {
		err := waitingFor()
		if err == nil {
			return nil
		}
		if last == nil || ctx.Err() == nil {
			last = err
		}
		if !retry.Pause(ctx, 200*time.Millisecond) {
			return last
		}
	}
}

func (r *run) awaitReaders(ctx context.Context) error {
	return until(ctx, func() error {
		for _, reader := range r.readers {
			log := r.logs[slices.Index(r.Logs, reader.Record.Log)]
			if reader.Record.Until = log.Heads; !reader.Finished(log) {
				return fmt.Errorf("%s does not catch up", reader.Record.Name)
			}
		}
		return nil
	})
}

func (r *run) awaitPage(ctx context.Context) error {
	if r.page == nil {
		return nil
	}
	return until(ctx, func() error { return r.page.Compare(ctx, r.operator.API) })
}

// awaitPresence wants the first account online, and no other.
func (r *run) awaitPresence(ctx context.Context) error {
	if !slices.Contains(r.system.services, "presence") {
		return nil
	}
	users := r.crowd.Accounts()
	request := clients.Request{Method: http.MethodGet, Path: "/api/presence?users=" + strings.Join(users, ","), Token: r.crowd.Token(users[0])}
	return until(ctx, func() error {
		var list []struct {
			UserID string
			Online bool
		}
		var online []string
		err := r.operator.Call(ctx, request, &list)
		for _, user := range list {
			if user.Online {
				online = append(online, user.UserID)
			}
		}
		if err == nil && !slices.Equal(online, users[:1]) {
			err = fmt.Errorf("presence shows %q online, and only %s is connected", online, users[0])
		}
		return err
	})
}

func (r *run) checkViews(ctx context.Context) []check.Result {
	ctx, cancel := context.WithTimeout(ctx, 2*r.checkTimeout())
	defer cancel()
	results := []check.Result{
		check.Notifications(&r.history, r.logs),
		check.ReadModels(ctx, &r.history, r.logs, slices.Contains(r.system.services, "search"), r.get),
		r.operator.verify(ctx),
	}
	for _, guest := range r.simulation.Guests {
		results = append(results, guest.Check(ctx))
	}
	return results
}

var nextPage = regexp.MustCompile(`<([^>]+)>; rel="next"`)

// ends returns those of the logs, for the header Chirper-After.
func (r *run) ends() string {
	var ends []string
	for _, log := range r.logs {
		for partition, head := range log.Heads {
			ends = append(ends, history.Event{Log: log.Name, Partition: partition, Offset: head}.Place())
		}
	}
	return strings.Join(ends, ",")
}

// get is a [check.Getter].
func (r *run) get(ctx context.Context, user, path string) (items []json.RawMessage, err error) {
	request := clients.Request{Method: http.MethodGet, Path: path, Token: r.crowd.Token(user), Header: map[string]string{"Chirper-After": r.ends()}}
	for {
		var body json.RawMessage
		var page []json.RawMessage
		header, err := r.operator.Retry(ctx, request, &body)
		if err != nil || json.Unmarshal(body, &page) != nil {
			return []json.RawMessage{body}, err
		}
		items = append(items, page...)
		next := nextPage.FindStringSubmatch(header.Get("Link"))
		if next == nil {
			return items, nil
		}
		request.Path = next[1]
	}
}
