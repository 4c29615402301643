package replicas_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

const newPassword = "another test password"

// Hashing passwords and starting processes are slow, so each step goes on from where the last left off.
func TestRevocationBehindTwoGateways(t *testing.T) {
	for _, store := range []string{"sqlite", "cassandra"} {
		t.Run(store, func(t *testing.T) {
			s := &story{deployment: deploy(t, store, "chirp", "like"), ended: map[string]string{}}
			s.finch, s.wren = s.gateways[0].SignUp(t, "finch"), s.gateways[0].SignUp(t, "wren")
			_ = t.Run("signing out ends the token and its sockets everywhere", s.signOut) &&
				t.Run("a new password ends sessions and friend tokens", s.changePassword) &&
				t.Run("friend is down", s.loseFriend) &&
				t.Run("both gateways restart while friend is down", s.restartGateways) &&
				t.Run("a gateway that missed a revocation gets it from the other", s.missRevocation) &&
				t.Run("a gateway with no copy at all trusts no token", s.loseCopies)
		})
	}
}

type story struct {
	*deployment
	wren, finch apitest.User      // whose tokens are good
	ended       map[string]string // wren's tokens, each with its reason
}

func post(u apitest.Client, id string) apitest.Response {
	return u.Do(http.MethodPost, "/api/chirps/"+id, apitest.JSON{"message": "still here"})
}

// wantEnded asks once.
func wantEnded(t *testing.T, c apitest.Client, reason string) {
	t.Helper()
	refusal := post(c, "wren").WantProblem(t, http.StatusUnauthorized, "unauthorized")
	if got := apitest.As[struct{ Reason string }](t, refusal).Reason; got != reason {
		t.Errorf("the reason is %q; want %q", got, reason)
	}
}

// wantEnforced tries the ended tokens first, so a gateway that has just started may not let even one slip.
func (s *story) wantEnforced(t *testing.T, g gatewayProcess) {
	t.Helper()
	for token, reason := range s.ended {
		wantEnded(t, g.Bearer(token), reason)
		wantEnded(t, g.With("Cookie", "chirper_session="+token), reason)
	}
	post(s.wren.At(g.URL).Client, "wren").Want(t, http.StatusCreated)
}

func wantClosed(t *testing.T, socket *apitest.Socket, reason string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	var err error
	for err == nil {
		_, _, err = socket.Conn.Read(ctx)
	}
	if closed, _ := errors.AsType[websocket.CloseError](err); closed.Code != websocket.StatusPolicyViolation || closed.Reason != "unauthorized: "+reason {
		t.Fatalf("the socket ended with %v; want 1008 for %s", err, reason)
	}
}

func watchFinch(t *testing.T, u apitest.User) *apitest.Socket {
	return u.Dial(t, "/api/chirpstream/live", apitest.JSON{"userIds": []string{"finch"}})
}

func (s *story) signOut(t *testing.T) {
	phone := s.gateways[1].SignIn(t, "wren", apitest.Password)
	sockets := []*apitest.Socket{watchFinch(t, phone), watchFinch(t, phone.At(s.gateways[0].URL))}
	stays := watchFinch(t, s.wren)

	if out := phone.Do(http.MethodPost, "/api/logout", nil).Want(t, http.StatusNoContent); out.Header.Get("Chirper-Session") != "" {
		t.Errorf("the headers are %v", out.Header)
	}
	wantEnded(t, phone.Client, "signed_out") // At the gateway that responded there is no window.
	s.ended[phone.Token] = "signed_out"
	for _, socket := range sockets {
		wantClosed(t, socket, "signed_out")
	}
	s.wantEnforced(t, s.gateways[0])
	phone.Do(http.MethodGet, "/api/users/finch", nil).Want(t, http.StatusOK)

	s.finch.Post(t, "who is left?")
	apitest.Next[apitest.Chirp](t, stays, 1)
}

func (s *story) changePassword(t *testing.T) {
	chirp, before := s.finch.Post(t, "like me"), s.wren
	before.Follow(t, "finch")
	before.Like(t, chirp)
	elsewhere := watchFinch(t, before.At(s.gateways[1].URL))

	change := func(at apitest.User) string {
		body := apitest.JSON{"current": apitest.Password, "password": newPassword}
		return apitest.As[struct{ Token string }](t, at.Do(http.MethodPut, "/api/users/wren/password", body).Want(t, http.StatusOK)).Token
	}
	s.wren.Token = change(before)
	s.wren.Client = s.wren.Bearer(s.wren.Token)
	wantEnded(t, before.Client, "password_changed")
	wantClosed(t, elsewhere, "password_changed")
	if again := change(before.At(s.gateways[1].URL)); again != s.wren.Token {
		t.Error("a repeat of the request got another session")
	}
	s.ended[before.Token] = ""
	for token := range s.ended {
		s.ended[token] = "password_changed"
	}

	for _, g := range s.gateways {
		s.wantEnforced(t, g)
		stale := s.wren.At(g.URL).With("Friend-Token", before.FriendToken("finch"))
		stale.Do(http.MethodPut, chirp.Path()+"/likes/wren", nil).WantProblem(t, http.StatusForbidden, "friend_token_expired")
	}
	s.wren.Follow(t, "finch")
	s.wren.Like(t, chirp)
}

func (s *story) loseFriend(t *testing.T) {
	s.killFriends()
	out := s.finch.Do(http.MethodPost, "/api/logout", nil).Want(t, http.StatusNoContent)
	if out.Header.Get("Chirper-Session") != "not-ended" || !strings.Contains(out.Header.Get("Set-Cookie"), "Max-Age=0") {
		t.Errorf("the headers are %v", out.Header)
	}
	for _, g := range s.gateways {
		s.wantEnforced(t, g)
	}
}

// Each is alone when it comes back, so it has nothing but its file.
func (s *story) restartGateways(t *testing.T) {
	for i := range s.gateways {
		s.killGateway(0)
		s.killGateway(1)
		s.startGateway(i)
		s.awaitListed("chirp")
		s.wantEnforced(t, s.gateways[i])
	}
}

// The first gateway is down since the last step.
func (s *story) missRevocation(t *testing.T) {
	s.startFriends()
	tablet := s.gateways[1].SignIn(t, "wren", newPassword)
	s.wren.At(tablet.URL).Do(http.MethodDelete, "/api/users/wren/sessions", nil).Want(t, http.StatusNoContent)
	s.ended[tablet.Token] = "signed_out"
	s.killFriends()

	s.startGateway(0)
	s.awaitListed("chirp")
	s.wantEnforced(t, s.gateways[0])
}

func (s *story) loseCopies(t *testing.T) {
	s.killGateway(0)
	s.killGateway(1)
	if err := os.RemoveAll(filepath.Join(s.gateways[0].data, "revocations")); err != nil {
		t.Fatal(err)
	}
	s.startGateway(0)
	s.awaitListed("chirp")
	post(s.wren.Client, "wren").WantProblem(t, http.StatusServiceUnavailable, "unavailable")

	s.startGateway(1)
	s.wren.Retry(t, http.MethodGet, "/api/chirps/wren", nil).Want(t, http.StatusOK)
	s.wantEnforced(t, s.gateways[0])
}
