package accounts_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func start(t *testing.T) (*eventtest.Log, *accounts.Directory) {
	log := eventtest.NewLog(t, friendapi.Log)
	d := accounts.New(memory.New(), log)
	log.Run(d.Projection)
	return log, d
}

// wantScreen also holds Blocked, in both directions, against the screen.
func wantScreen(t *testing.T, d *accounts.Directory, reader string, want accounts.Screen) {
	t.Helper()
	ids := []string{"wren", "finch", "crow", "owl"}
	got, err := d.Screen(t.Context(), reader, ids...)
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("the screen of %q is %v, %v; want %v", reader, got, err, want)
	}
	for _, id := range ids {
		blocked := want[id]&accounts.Blocked != 0
		if there, back := d.CheckBlock(t.Context(), reader, id), d.CheckBlock(t.Context(), id, reader); (there != nil) != blocked || (back != nil) != blocked {
			t.Errorf("between %q and %s: %v, and back: %v", reader, id, there, back)
		}
	}
}

func TestABlockHoldsBothWaysUntilBothHaveTakenTheirsBack(t *testing.T) {
	log, d := start(t)
	log.Given("wren", friendapi.UserBlocked{UserID: "wren", OtherID: "crow"})
	wantScreen(t, d, "wren", accounts.Screen{"crow": accounts.Blocked})
	wantScreen(t, d, "crow", accounts.Screen{"wren": accounts.Blocked})
	wantScreen(t, d, "finch", nil)
	wantScreen(t, d, "", nil)

	log.Given("crow", friendapi.UserBlocked{UserID: "crow", OtherID: "wren"})
	log.Given("wren", friendapi.UserUnblocked{UserID: "wren", OtherID: "crow"})
	wantScreen(t, d, "wren", accounts.Screen{"crow": accounts.Blocked})
	log.Given("crow", friendapi.UserUnblocked{UserID: "crow", OtherID: "wren"})
	wantScreen(t, d, "wren", nil)
}

func TestAMuteHoldsOneWay(t *testing.T) {
	log, d := start(t)
	log.Given("wren", friendapi.UserMuted{UserID: "wren", OtherID: "crow"})
	wantScreen(t, d, "wren", accounts.Screen{"crow": accounts.Muted})
	wantScreen(t, d, "crow", nil)
	log.Given("wren", friendapi.UserUnmuted{UserID: "wren", OtherID: "crow"})
	wantScreen(t, d, "wren", nil)
}

func TestOnlyAnActiveAccountIsShown(t *testing.T) {
	log, d := start(t)
	for _, state := range []friendapi.State{friendapi.Suspended, friendapi.Deactivated, friendapi.Erasing, friendapi.Erased} {
		log.Given("crow", friendapi.AccountStateChanged{UserID: "crow", State: state})
		wantScreen(t, d, "", accounts.Screen{"crow": accounts.Hidden})
		if got, err := d.State(t.Context(), "crow"); got != state {
			t.Errorf("the state is %s, %v; want %s", got, err, state)
		}
		log.Given("crow", friendapi.AccountStateChanged{UserID: "crow", State: friendapi.Active})
		wantScreen(t, d, "wren", nil)
	}
}

func TestAReaderWithTooManyRulesToCacheStillHasThemAll(t *testing.T) {
	log, d := start(t)
	var events []eventstore.Payload
	for i := range 300 {
		events = append(events, friendapi.UserBlocked{UserID: "wren", OtherID: fmt.Sprint("bird", i)})
	}
	log.Given("wren", append(events, friendapi.UserBlocked{UserID: "wren", OtherID: "crow"}, friendapi.UserMuted{UserID: "wren", OtherID: "owl"})...)
	log.Given("finch", friendapi.UserBlocked{UserID: "finch", OtherID: "wren"})
	wantScreen(t, d, "wren", accounts.Screen{"crow": accounts.Blocked, "finch": accounts.Blocked, "owl": accounts.Muted})
}

func TestWithoutALogNobodyIsHidden(t *testing.T) {
	d := accounts.New(memory.New(), nil)
	wantScreen(t, d, "wren", nil)
	if consumers := d.And(); len(consumers) > 0 {
		t.Errorf("it has the consumers %v", consumers)
	}
}
