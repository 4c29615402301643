// Package shared lets the consumers of a process share one subscription for each log, and one flusher
// for each store, without being told of each other.
package shared

import (
	"context"
	"reflect"
	"sync"
)

// A Pool has one running task for each key that is in use. Its zero value is ready for use.
type Pool[T interface{ Run(context.Context) }] struct {
	mu    sync.Mutex
	tasks map[any]*task[T]
}

type task[T any] struct {
	value T
	users int
	ctx   context.Context
	stop  context.CancelFunc
}

// Use returns the key's task, and starts one if none is running. The last user's release stops it.
func (p *Pool[T]) Use(key any, create func() T) (_ T, release func()) {
	if !reflect.ValueOf(key).Comparable() {
		key = new(int) // Nothing can be shown to be the same as it.
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	t := p.tasks[key]
	if t == nil || t.ctx.Err() != nil {
		t = &task[T]{value: create()}
		t.ctx, t.stop = context.WithCancel(context.Background())
		go func() { defer t.stop(); t.value.Run(t.ctx) }()
		if p.tasks == nil {
			p.tasks = map[any]*task[T]{}
		}
		p.tasks[key] = t
	}
	t.users++
	return t.value, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if t.users--; t.users == 0 && p.tasks[key] == t {
			t.stop()
			delete(p.tasks, key)
		}
	}
}
