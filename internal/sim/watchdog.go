package sim

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// The first line of a goroutine's stack says what it waits for.
var (
	working = regexp.MustCompile(`(?m)^goroutine \d+ \[(runn|syscall|preempt|GC).*synctest bubble`)
	stuck   = regexp.MustCompile(`^goroutine \d+ \[[^(]*synctest bubble`) // The others say "(durable)".
)

// A watchdog explains a run that would hang. Simulated time moves only while every goroutine waits on a channel, a
// timer or a WaitGroup. So it stops for good if one waits for a mutex whose holder waits for the store or the network.
type watchdog struct {
	ticks atomic.Int64 // goes up with each call to a database
}

// watch runs outside the bubble. It wants to see the same twice, because its own look may hold a goroutine up.
func (d *watchdog) watch(seed uint64, done <-chan struct{}) {
	for before, suspect := int64(-1), ""; ; {
		select {
		case <-done:
			return
		case <-time.After(3 * time.Second):
		}
		if now := d.ticks.Load(); now != before {
			before, suspect = now, ""
			continue
		}
		stack := blocker()
		if stack != "" && stack == suspect {
			panic(fmt.Sprintf("seed %d: simulated time stands still, because this goroutine waits for a mutex or for real I/O:\n\n%s", seed, stack))
		}
		suspect = stack
	}
}

// blocker returns the stack of a goroutine that keeps time from moving, if none is at work.
func blocker() string {
	buffer := make([]byte, 64<<20)
	stacks := string(buffer[:runtime.Stack(buffer, true)])
	for stack := range strings.SplitSeq(stacks, "\n\n") {
		if stuck.MatchString(stack) && !working.MatchString(stacks) {
			return stack
		}
	}
	return ""
}
