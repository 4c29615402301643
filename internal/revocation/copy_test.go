package revocation

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// signUp takes a second, and returns a session of the new account.
func signUp(log *eventtest.Log, id string) token.Session {
	now := time.Now().UnixMilli()
	log.Given(id, friendapi.UserCreated{UserID: id, Account: now})
	time.Sleep(time.Second)
	return token.Session{User: id, Serial: now, Account: now}
}

func revocationOf(s token.Session, reason friendapi.Reason) friendapi.TokensEnded {
	return friendapi.TokensEnded{UserID: s.User, Last: s.Serial, Reason: reason, Until: s.Expires()}
}

// run returns when the copy has caught up.
func run(t *testing.T, c *Copy, log eventstore.Source) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	caughtUp := make(chan struct{})
	running.Go(func() {
		c.Run(ctx, log, sync.OnceFunc(func() { close(caughtUp) }), func() { retry.Pause(ctx, time.Second) })
	})
	<-caughtUp
	return func() { cancel(); running.Wait() }
}

func want(t *testing.T, c *Copy, s token.Session, reason friendapi.Reason) {
	t.Helper()
	if got := c.Check(s); got != reason {
		t.Errorf("%+v is %q; want %q", s, got, reason)
	}
}

func TestACopyOutlivesItsGatewayAndATornLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, log := t.TempDir(), eventtest.NewLog(t, "friend")
		idle, c := Open(folder), Open(folder) // so that c has the second file
		stop := run(t, c, log)
		wren, finch := signUp(log, "wren"), signUp(log, "finch")
		log.Given("wren", revocationOf(wren, friendapi.PasswordChanged))
		synctest.Wait()
		log.Given("finch", revocationOf(finch, friendapi.SignedOut))
		synctest.Wait()
		stop()
		stat, err := os.Stat(c.file.path)
		if err != nil || os.Truncate(c.file.path, stat.Size()-9) != nil || idle.file.lock.Unlock() != nil {
			t.Fatal(err)
		}

		c = Open(folder)
		want(t, c, wren, friendapi.PasswordChanged)
		want(t, c, finch, "")
		defer run(t, c, log)()
		want(t, c, finch, friendapi.SignedOut)
		if !c.FriendTokenEnded("wren", wren.Serial) || c.FriendTokenEnded("wren", wren.Serial+1) || c.FriendTokenEnded("finch", finch.Serial) {
			t.Error("a new password must end the earlier friend tokens, and nothing else may")
		}
	})
}

func TestAFileThatCouldNotBeWrittenCatchesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, log := t.TempDir(), eventtest.NewLog(t, "friend")
		c, wren := Open(folder), signUp(log, "wren")
		defer run(t, c, log)()
		if err := os.Remove(c.file.path); err != nil {
			t.Fatal(err)
		}
		log.Given("wren", revocationOf(wren, friendapi.SignedOut))
		time.Sleep(2 * time.Second)
		want(t, c, wren, friendapi.SignedOut)
		want(t, &Copy{list: readFolder(folder)}, wren, friendapi.SignedOut)
	})
}

func TestARevocationIsForgottenOnceItsTokensHaveExpired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder, log := t.TempDir(), eventtest.NewLog(t, "friend")
		c, wren := Open(folder), signUp(log, "wren")
		wren.Serial -= (token.SessionLife - time.Minute).Milliseconds()
		log.Given("wren", revocationOf(wren, friendapi.SignedOut))
		defer run(t, c, log)()
		want(t, c, wren, friendapi.SignedOut)

		time.Sleep(tidyInterval + time.Minute)
		stored, _ := os.ReadFile(filepath.Join(folder, "1"+extension))
		if want(t, c, wren, ""); strings.Contains(string(stored), "signed_out") || !strings.Contains(string(stored), "wren") {
			t.Errorf("the file has %s", stored)
		}
	})
}

func TestARangeTakesThePlaceOfThoseWithinIt(t *testing.T) {
	l, until := newList(), time.Now().Add(time.Hour)
	l.end(friendapi.TokensEnded{UserID: "wren", Last: 5, Reason: friendapi.PasswordChanged, Until: until})
	for last := range int64(1000) {
		l.end(friendapi.TokensEnded{UserID: "wren", Last: last, Reason: friendapi.SignedOut, Until: until})
	}
	if len(l.Ended["wren"]) != 2 || l.reason("wren", 5) != friendapi.PasswordChanged || l.reason("wren", 999) != friendapi.SignedOut {
		t.Errorf("the list has %v", l.Ended)
	}
}

func TestAccountsFollowARestoreAndRevocationsStay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, before, after := Open(""), eventtest.NewLog(t, "friend"), eventtest.NewLog(t, "friend")
		kept, lost, taken := signUp(before, "wren"), signUp(before, "finch"), signUp(before, "robin")
		before.Given("wren", revocationOf(kept, friendapi.SignedOut))
		run(t, c, before)()
		released := func(s token.Session) token.Session { return token.Session{User: s.User, Serial: s.Expires().Unix()} }
		want(t, c, lost, "")
		want(t, c, released(lost), "")

		after.Given("wren", friendapi.UserCreated{UserID: "wren", Account: kept.Account})
		heir := signUp(after, "robin")
		run(t, c, after)()
		want(t, c, kept, friendapi.SignedOut)
		want(t, c, heir, "")
		for _, s := range []token.Session{lost, taken, released(lost), released(taken)} {
			want(t, c, s, friendapi.AccountLost)
		}
		want(t, c, signUp(after, "finch"), "") // Its event is still on its way.
	})
}

// A lateLog delivers each event a second late.
type lateLog struct{ *eventtest.Log }

func (l lateLog) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	return l.Log.Follow(ctx, from, func(events []eventstore.Event) error {
		retry.Pause(ctx, time.Second)
		return receive(events)
	})
}

// sessionFrom is that of an account whose clock says that it was made some time ago.
func sessionFrom(user string, ago time.Duration) token.Session {
	at := time.Now().Add(-ago).UnixMilli()
	return token.Session{User: user, Serial: at, Account: at}
}

func TestResolveTellsANewAccountFromALostOneWhateverTheClocks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, log := Open(""), lateLog{eventtest.NewLog(t, "friend")}
		defer run(t, c, log)()
		young, lost, old := sessionFrom("wren", 5*time.Second), sessionFrom("finch", 5*time.Second), sessionFrom("robin", time.Hour)
		log.Given("wren", friendapi.UserCreated{UserID: "wren", Account: young.Account})
		for s, doubt := range map[token.Session]bool{young: true, lost: true, old: false} {
			if want(t, c, s, friendapi.AccountLost); c.InDoubt(s, friendapi.AccountLost) != doubt {
				t.Errorf("%s: in doubt should be %v", s.User, doubt)
			}
		}

		for i, s := range []token.Session{young, lost} {
			truth := []friendapi.Reason{"", friendapi.AccountLost}[i]
			if reason, err := c.Resolve(t.Context(), log, s); reason != truth || err != nil || c.InDoubt(s, c.Check(s)) {
				t.Errorf("%s is %q, %v; want %q, and no doubt left", s.User, reason, err, truth)
			}
		}
	})
}

func TestACopyFromBeforeARestoreResolvesNoDoubt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, before, after := Open(""), eventtest.NewLog(t, "friend"), eventtest.NewLog(t, "friend")
		signUp(before, "wren")
		run(t, c, before)()
		heir := sessionFrom("wren", 5*time.Second)
		after.Given("wren", friendapi.UserCreated{UserID: "wren", Account: heir.Account}) // Both logs are as long.

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if reason, err := c.Resolve(ctx, after, heir); err == nil {
			t.Errorf("the heir's session is %q", reason)
		}
	})
}
