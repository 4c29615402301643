package timers

import (
	"context"
	"sync"
	"time"
)

const (
	pageOfEntries = 256

	// maxFirings leaves half of the writer's queue to requests, however many timers are due.
	maxFirings = 512

	// patience is how long a slow firing holds up the next page. It then goes on in the background.
	patience = 250 * time.Millisecond

	fireTimeout = time.Minute
)

// firings are the calls of [Entities.Fire] that are under way.
type firings struct {
	sync.WaitGroup
	life    context.Context
	fire    func(context.Context, ID) (time.Time, error)
	places  chan struct{}
	running sync.Map // of IDs
}

func newFirings(life context.Context, fire func(context.Context, ID) (time.Time, error)) *firings {
	return &firings{life: life, fire: fire, places: make(chan struct{}, maxFirings)}
}

type result struct {
	ID
	later time.Time
	err   error
}

// run fires a page of entries, all at once so that they share commits. It returns a later entry for
// each timer that is not over: it is due later, has failed, or is still running.
func (f *firings) run(due []entry, now func() time.Time) (later []entry) {
	open, results, started := map[ID]entry{}, make(chan result, len(due)), 0
	for _, e := range due {
		if _, twice := open[e.ID]; !twice && f.start(e.ID, results) {
			started++
		}
		open[e.ID] = e
	}
	for impatient := time.After(patience); started > 0; started-- {
		select {
		case r := <-results:
			if r.err == nil {
				delete(open, r.ID)
			}
			if r.err == nil && !r.later.IsZero() {
				later = append(later, entryOf(Timer{r.ID, r.later}))
			}
		case <-impatient:
			started = 0
		}
	}
	for _, e := range open {
		later = append(later, e.again(now().UnixMilli()))
	}
	return later
}

// start reports false if the timer is still running since an earlier page.
func (f *firings) start(id ID, results chan<- result) bool {
	if _, running := f.running.LoadOrStore(id, nil); running {
		return false
	}
	f.places <- struct{}{}
	f.Go(func() {
		ctx, cancel := context.WithTimeout(f.life, fireTimeout)
		defer cancel()
		later, err := f.fire(ctx, id)
		f.running.Delete(id)
		<-f.places
		results <- result{id, later, err}
	})
	return true
}
