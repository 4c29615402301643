package presence

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

// watching runs a test in which finch watches wren, who is online: on one instance, and on two.
func watching(t *testing.T, test func(t *testing.T, home *instance, wren, finch *tab)) {
	for _, instances := range []int{1, 2} {
		t.Run(fmt.Sprint(instances, " instances"), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				home := settled(t)
				other := home
				if instances == 2 {
					other = settled(t)
					pair(home, other)
				}
				finch := other.connect("finch", "wren")
				if told := finch.want("wren off"); told[0].LastSeen != nil {
					t.Errorf("someone who never came was last seen at %v", told[0].LastSeen)
				}
				wren := home.connect("wren")
				pass(tick)
				finch.want("wren on")
				test(t, home, wren, finch)
			})
		})
	}
}

func TestADropThatReturnsWithinTheIntervalCausesNoEvent(t *testing.T) {
	watching(t, func(t *testing.T, home *instance, wren, finch *tab) {
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 100 {
			pass(time.Duration(random.Int64N(int64(3 * d)))) // anywhere between two heartbeats
			wren.close()
			pass(d - time.Duration(round%10)*time.Second)
			wren = home.connect("wren")
		}
		finch.want()
	})
}

func TestADropThatStaysAwayCausesExactlyOneEvent(t *testing.T) {
	watching(t, func(t *testing.T, _ *instance, wren, finch *tab) {
		pass(d * 7 / 2)
		left := time.Now()
		wren.close()
		pass(d + epsilon - time.Millisecond)
		finch.want()
		pass(2 * tick)
		if seen := finch.want("wren off")[0].LastSeen; !seen.Equal(left) {
			t.Errorf("last seen at %v; want %v", seen, left)
		}
		pass(10 * d)
		finch.want()
	})
}

func TestBeingDroppedForSilenceIsNoHeartbeat(t *testing.T) {
	watching(t, func(t *testing.T, _ *instance, wren, finch *tab) {
		pass(d / 2)
		wren.silent.Store(true)
		wren.close()
		pass(d/2 + epsilon + tick)
		finch.want("wren off")
		pass(10 * d)
		finch.want()
	})
}

func TestAShortIntervalLeavesThePageTimeToReconnect(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const short, pagesLongestWait = 200 * time.Millisecond, 960 * time.Millisecond
		restarted := startWith(t, short)
		finch := restarted.connect("finch", "wren")
		pass(pagesLongestWait)
		restarted.connect("wren").close()
		pass(short)
		wren := restarted.connect("wren")
		pass(time.Minute)
		finch.want("wren on")
		wren.close()
		pass(time.Second)
		finch.want("wren off")
	})
}

func TestSeveralTabsAreOnePerson(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := settled(t), settled(t)
		pair(a, b)
		tabs := []*tab{a.connect("wren"), b.connect("wren"), a.connect("wren")}
		watchers := []*tab{a.connect("finch", "wren"), b.connect("robin", "wren")}
		for _, w := range watchers {
			w.want("wren on")
		}
		for _, wren := range tabs {
			pass(3 * d)
			watchers[0].want()
			watchers[1].want()
			wren.close()
		}
		pass(3 * d)
		for _, w := range watchers {
			w.want("wren off")
		}
	})
}

// The instance fails just before wren's next heartbeat, and so with no heartbeat to go on.
func TestAFailedInstancesPeopleHaveAnIntervalToReturn(t *testing.T) {
	for name, noticedAfter := range map[string]time.Duration{"killed": 0, "frozen": peerSilence} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a, b := settled(t), settled(t)
				pair(a, b)
				a.connect("wren")
				a.connect("robin")
				pass(d - tick)
				finch := b.connect("finch", "wren", "robin")
				finch.want("wren on", "robin on")

				a.frozen.Store(true)
				pass(noticedAfter)
				a.kill()
				pass(d)
				b.connect("wren")
				finch.want()
				pass(10 * d)
				finch.want("robin off")
			})
		})
	}
}

func TestARestartShowsNobodyOfflineWhoIsOnTheWayBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		restarted := start(t)
		finch := restarted.connect("finch", "wren", "robin", "finch")
		finch.want("finch on")
		pass(maxSettling - time.Millisecond)
		restarted.connect("wren")
		finch.want("wren on")
		pass(time.Millisecond)
		finch.want("robin off")
	})
}

func TestTwoNewInstancesDoNotSettleEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := start(t), start(t)
		pair(a, b)
		finch := a.connect("finch", "wren")
		pass(maxSettling - time.Millisecond)
		finch.want()
	})
}

func TestANewInstanceLearnsAllThatAnOldOneKnowsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old := settled(t)
		for i := range 2 * heartbeatsPerFrame {
			old.heartbeat(strconv.Itoa(i))
		}
		left := time.Now()
		old.connect("robin").close()
		pass(2 * d)
		old.connect("wren")

		fresh := start(t)
		pair(old, fresh)
		old.kill()
		finch := fresh.connect("finch", "wren", "robin")
		if seen := finch.want("wren on", "robin off")[1].LastSeen; seen == nil || !seen.Equal(left) {
			t.Errorf("robin was last seen at %v; want %v", seen, left)
		}
	})
}

func TestAWatchListCanBeLongAndCanChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		i := settled(t)
		var users, states []string
		for n := range text.MaxUsers {
			users, states = append(users, fmt.Sprint("bird", n)), append(states, fmt.Sprint("bird", n, " off"))
		}
		finch := i.connect("finch", users...)
		finch.want(states...)
		i.connect("bird4999")
		finch.want("bird4999 on")

		finch.watch(" @Wren ", "wren", "bird4999")
		finch.want("wren off", "bird4999 on")
		i.connect("bird7")
		finch.want()

		finch.watch(append(users, "wren")...)
		if err := <-finch.ended; !kit.Invalid.Is(err) || len(i.watchers) > 0 {
			t.Errorf("one id too many gave %v, and left %d watched", err, len(i.watchers))
		}
	})
}

func TestASlowWatcherHoldsUpNobodyAndIsToldTheLatest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		i := settled(t)
		slow, quick := i.connect("finch"), i.connect("robin", "wren", "finch")
		quick.want("wren off", "finch on")
		slow.reading = make(chan struct{})
		slow.watch("wren")
		for range 50 {
			i.connect("wren").close()
			pass(2 * d)
			quick.want("wren on", "wren off")
		}
		i.connect("wren")
		close(slow.reading)
		slow.want("wren off", "wren on")
	})
}
