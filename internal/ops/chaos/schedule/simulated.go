package schedule

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/proxy"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

// MaxJump is the furthest that a simulated clock jumps, either way.
const MaxJump = 4 * time.Second

// Simulated is [Plan] with the faults that only a simulation has. Each kind has a lane of its own, in which one
// fault follows another, so the kinds overlap.
func Simulated(seed uint64, duration time.Duration, shape Shape) []Fault {
	d, plan := random{rand.New(rand.NewPCG(seed, 4))}, Plan(seed, duration, shape)
	lane := func(longestPause time.Duration, next func() Fault) {
		for at := d.between(0, longestPause); at < duration; at += d.between(0, longestPause) {
			f := next()
			f.At, at = at, at+f.For
			plan = append(plan, f)
		}
	}
	lasting := func(class Class, action, value string, targets ...string) Fault {
		return Fault{For: d.between(200*time.Millisecond, 3*time.Second), Class: class, Action: action, Targets: targets, Value: value}
	}
	share := func(most int) string { return fmt.Sprintf("%d%%", 1+d.IntN(most)) }

	writers := slices.Concat(shape.Disks...)
	for _, instance := range writers {
		lane(time.Second, func() Fault {
			return lasting(Writes, oneOf(d, "lost", "late", "ambiguous", "torn"), share(50), "writes of "+instance)
		})
	}
	for range 2 {
		lane(time.Second, func() Fault {
			return lasting(Connections, "reset", share(20), "connections of "+oneOf(d, oneOf(d, shape.Instances...)...))
		})
		lane(2*time.Second, func() Fault {
			return lasting(Clock, "jump", d.between(-MaxJump, MaxJump).String(), "clock of "+oneOf(d, oneOf(d, shape.Instances...)...))
		})
	}
	lane(3*time.Second, func() Fault {
		return lasting(Network, string(oneOf(d, proxy.Cut, proxy.Stall)), "", oneOf(d, writers...)+" → database")
	})
	lane(10*time.Second, func() Fault {
		instances := oneOf(d, shape.Instances...)
		service, _, _ := strings.Cut(instances[0], "/")
		return Fault{Class: Process, Action: string(supervisor.Recycle), Targets: []string{service}, needs: instances}
	})
	slices.SortStableFunc(plan, func(a, b Fault) int { return cmp.Compare(a.At, b.At) })
	return plan
}
