package token

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withKeys runs a test in simulated time. Original has the first secret alone, as a program of the first release does.
func withKeys(t *testing.T, test func(t *testing.T, path string, keys, original *Keys)) {
	synctest.Test(t, func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "secret")
		secret, err := LoadSecret(path)
		must(t, err)
		keys, err := Open(path)
		must(t, err)
		test(t, path, keys, NewKeys(secret))
	})
}

func accepts(k *Keys, signed Token) bool {
	_, err := k.CheckSession(signed.Token)
	return !errors.Is(err, ErrForged)
}

func TestANewKeyIsAcceptedBeforeItSignsAndTranslatedAfter(t *testing.T) {
	withKeys(t, func(t *testing.T, path string, keys, original *Keys) {
		must(t, Rotate(path, time.Now().Add(time.Minute)))
		time.Sleep(time.Second)
		early := keys.Session("wren", time.Now())
		time.Sleep(time.Minute)
		late, ticket := keys.Session("wren", time.Now()), keys.Sign("ticket", "a picture", time.Now().Add(time.Second))
		if !accepts(original, early) || accepts(original, late) || !accepts(keys, early) || !accepts(keys, late) {
			t.Error("the wrong key signed, or a good token is refused")
		}

		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.AddCookie(&http.Cookie{Name: cookieName, Value: late.Token})
		keys.Translate(r)
		if user, err := original.User(r); user != "wren" {
			t.Errorf("the translated token gives %q, %v", user, err)
		}

		if _, err := keys.Check("voucher", ticket.Token); !errors.Is(err, ErrForged) {
			t.Errorf("a ticket passes as another kind with %v", err)
		}
		time.Sleep(time.Second)
		if subject, err := keys.Check("ticket", ticket.Token); subject != "a picture" || !errors.Is(err, ErrExpired) {
			t.Errorf("an old ticket gives %q, %v", subject, err)
		}
	})
}

// A browser can't set a header on a socket, and sends its cookie whether that is wanted or not.
func TestACookieNeverHidesAProgramsTokenInTheQuery(t *testing.T) {
	withKeys(t, func(t *testing.T, path string, keys, original *Keys) {
		must(t, Rotate(path, time.Now()))
		time.Sleep(time.Second)
		for _, ended := range []bool{false, true} {
			r := httptest.NewRequest(http.MethodGet, "/?token="+keys.Scoped(Streams, time.Hour), nil)
			r.AddCookie(&http.Cookie{Name: cookieName, Value: keys.Session("wren", time.Now()).Token})
			if ended {
				Void(r, "signed_out")
			}
			keys.Translate(r)
			must(t, original.CheckScope(r, Streams))
			_, voided := keys.Voided(r)
			if _, err := original.User(r); voided != ended || (err != nil) != ended {
				t.Errorf("ended: %v, but voided: %v, and the session gives %v", ended, voided, err)
			}
		}
	})
}

func TestAKeyRetiresOnceItsSessionsHaveExpired(t *testing.T) {
	withKeys(t, func(t *testing.T, path string, keys, original *Keys) {
		must(t, Rotate(path, time.Now()))
		time.Sleep(SessionLife - time.Second)
		if retired, err := Retire(path); retired != 0 || err != nil {
			t.Fatalf("too early, it retired %d: %v", retired, err)
		}
		time.Sleep(2 * time.Second)
		good, old := keys.Session("wren", time.Now()), original.Session("wren", time.Now())
		if retired, err := Retire(path); retired != 1 || err != nil {
			t.Fatalf("it retired %d: %v", retired, err)
		}
		if time.Sleep(time.Second); !accepts(keys, old) {
			t.Error("a process that has not noticed yet would be refused")
		}
		time.Sleep(retirement)
		secret, err := ReadSecret(path)
		if must(t, err); accepts(keys, old) || !accepts(keys, good) || !accepts(NewKeys(secret), good) {
			t.Error("the old key is accepted, or the new one is not the common one")
		}
	})
}

func TestRevokingEndsEveryTokenAndAProgramsSocket(t *testing.T) {
	withKeys(t, func(t *testing.T, path string, keys, _ *Keys) {
		first := keys.Session("wren", time.Now())
		socket, end := context.WithCancel(t.Context())
		defer end()
		go keys.endIfRevoked(socket, keys.current(), end)

		must(t, Rotate(path, time.Now()))
		time.Sleep(time.Second)
		second := keys.Session("wren", time.Now())
		list, err := os.ReadFile(RingPath(path))
		must(t, err)
		must(t, os.WriteFile(RingPath(path), list[:10], 0o600)) // as in the middle of a copy
		if time.Sleep(time.Second); !accepts(keys, first) || !accepts(keys, second) || socket.Err() != nil {
			t.Fatal("something ended before the revocation")
		}

		must(t, Revoke(path))
		must(t, os.WriteFile(RingPath(path), list, 0o600)) // as on a machine that got only the new secret
		if time.Sleep(time.Second); accepts(keys, first) || accepts(keys, second) || socket.Err() == nil {
			t.Error("something outlived the revocation")
		}
	})
}
