package picture

import (
	"context"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/semaphore"

	"github.com/chirper/chirper/kit/fair"
)

const (
	// sharedMemory is for the files that are rendered at the same time. One that needs more is rendered alone.
	sharedMemory = 300_000_000

	// muchMemory is too much to leave to the garbage collector, which lets a heap double before it acts.
	muchMemory = 100_000_000
)

// A Queue bounds the processors and the memory that rendering takes, however many files arrive at once.
type Queue struct {
	turns  *fair.Pool
	memory *semaphore.Weighted
}

// NewQueue returns a queue that leaves one processor for other work.
func NewQueue() *Queue {
	limits := fair.Limits{What: "pictures waiting", Size: max(1, runtime.GOMAXPROCS(0)-1), Queue: 100}
	return &Queue{fair.NewPool(limits), semaphore.NewWeighted(sharedMemory)}
}

// Render is [File.Render] when its turn comes. Clients take turns, so one with many files delays the others by little.
func (q *Queue) Render(ctx context.Context, f *File, sides ...int) ([]Rendition, error) {
	release, err := q.turns.Wait(ctx, "")
	if err != nil {
		return nil, err
	}
	defer release()
	share := min(f.Memory, sharedMemory)
	if err := q.memory.Acquire(ctx, share); err != nil {
		return nil, err
	}
	defer q.memory.Release(share)
	if f.Memory > muchMemory {
		debug.FreeOSMemory()
		defer debug.FreeOSMemory()
	}
	return f.Render(ctx, sides...)
}
