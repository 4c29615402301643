package chaos

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/check"
	"github.com/chirper/chirper/internal/ops/chaos/clients"
	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/retry"
)

// stepTimeout bounds each step that a healthy system takes in moments.
const stepTimeout = 90 * time.Second

type run struct {
	Config
	dir    string
	name   string // sets its users and keyspaces apart from those of other runs
	system *system

	simulation Simulation // zero in a run of real processes

	operator *operator
	api      *clients.API // as users reach it
	crowd    *clients.Crowd
	page     *clients.Page // nil in a basic run
	readers  []*clients.Reader
	before   map[string]map[int]int64 // each log's heads at the start

	undoAgain sync.Map // of *clients.Request

	history   history.History
	logs      []history.Log
	results   []check.Result
	settledIn time.Duration
}

func newRun(config Config, dir string) *run {
	return &run{Config: config, dir: dir, name: strings.ToLower(rand.Text()[:5]), before: map[string]map[int]int64{}}
}

func (r *run) run(ctx context.Context) (err error) {
	if r.Running != nil {
		r.system, err = attach(ctx, *r.Running)
	} else {
		r.Say("starting a throw-away system")
		r.system, err = start(ctx, r.Own, r.dir, r.name, r.Say)
	}
	if err != nil {
		return err
	}
	defer r.system.close()
	return r.exercise(ctx)
}

// exercise has users act on a system that is up while the faults strike, and then checks it.
func (r *run) exercise(ctx context.Context) error {
	r.history.Began = time.Now()
	r.api = clients.NewAPI(r.system.userURLs, r.history.Began)
	defer r.api.Close()
	r.operator = &operator{clients.NewAPI(r.system.operatorURLs, r.history.Began), r.system.token}
	defer r.operator.Close()
	plan, err := r.prepare(ctx)
	if err != nil {
		return err
	}

	r.Say(fmt.Sprintf("seed %d: %d faults in %s", r.Seed, len(plan), r.Duration))
	if r.Running != nil {
		r.Say("restores are left out, because they would destroy this system's data")
	}
	stopListeners := r.listen(ctx)
	defer stopListeners()
	stop := make(chan struct{})
	var acting sync.WaitGroup
	acting.Go(func() { r.crowd.Act(ctx, stop) })
	for _, guest := range r.simulation.Guests {
		acting.Go(func() { guest.Act(ctx, r.api, r.crowd, stop) })
	}
	faults := r.injectEachDay(ctx, plan)
	retry.Pause(ctx, time.Second) // Users go on a little, which shows the last faults' recovery.
	close(stop)
	acting.Wait()
	if ctx.Err() != nil {
		if r.Running != nil {
			for _, err := range faults.unrepaired {
				r.Say("left broken: " + err.Error())
			}
		}
		return ctx.Err()
	}

	r.Say("all is repaired; waiting for the system to settle, and checking")
	r.history.Users, r.history.Faults = r.crowd.Accounts(), faults.tookEffect
	r.runChecks(ctx, faults.unrepaired, stopListeners)
	return ctx.Err()
}

// prepare notes where the logs end, signs the users up, and plans for the system as it is.
func (r *run) prepare(ctx context.Context) (_ []schedule.Fault, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	shape := &r.system.shape
	if r.system.services, err = r.operator.services(ctx); err != nil {
		return nil, fmt.Errorf(`the system is not whole (%w): see "chirper ps"`, err)
	}
	if err := r.operator.atDefaults(ctx); err != nil {
		return nil, err
	}
	if shape.Consumers, err = r.operator.controllable(ctx); err != nil {
		return nil, err
	}
	r.Logs = slices.DeleteFunc(slices.Clone(r.Logs), func(name string) bool { return !slices.Contains(r.system.services, name) }) // Media is optional.
	for _, name := range r.Logs {
		log, err := r.operator.ReadLog(ctx, name, r.system.token, nil)
		if err != nil {
			return nil, err
		}
		r.before[name], shape.Logs = log.Heads, append(shape.Logs, name)
	}
	r.crowd = clients.NewCrowd(r.api, r.Seed, r.name, r.system.services)
	r.crowd.Basic, r.crowd.OperatorToken = r.Basic, r.system.token
	if err := r.crowd.SetUp(ctx); err != nil {
		return nil, fmt.Errorf("the users could not begin: %w", err)
	}
	if r.Plan != nil {
		return r.Plan(*shape), nil
	}
	return schedule.Plan(r.Seed, r.Duration, *shape), nil
}

// listen starts those who hold sockets: two outside consumers for each log, of which one keeps
// crashing, the first account's presence, and the lurker's page.
func (r *run) listen(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var all sync.WaitGroup
	for _, log := range r.Logs {
		for i, crashOdds := range []int{0, 50} {
			reader := &clients.Reader{Record: history.Reader{Name: fmt.Sprintf("reader %d of %s", i+1, log), Log: log}, CrashOdds: crashOdds}
			r.readers, r.history.Readers = append(r.readers, reader), append(r.history.Readers, &reader.Record)
			rng := mathrand.New(mathrand.NewPCG(r.Seed, uint64(200+len(r.readers))))
			all.Go(func() { reader.Run(ctx, r.api, r.system.token, r.before[log], rng) })
		}
	}
	if slices.Contains(r.system.services, "presence") {
		all.Go(func() { r.crowd.StayOnline(ctx, r.crowd.Accounts()[0]) })
	}
	if !r.Basic {
		r.page = r.crowd.NewPage()
		all.Go(func() { r.page.Run(ctx) })
	}
	return func() { cancel(); all.Wait() }
}
