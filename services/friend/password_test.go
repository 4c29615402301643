package friend

import (
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit/kittest"
)

func TestAPasswordTooShortToChooseStillSignsIn(t *testing.T) {
	s := new(service)
	server := kittest.Start(t, "friend", s.open)
	wren := account{UserID: "wren", Name: "Wren", Password: "日本語"}
	server.Do("POST", "/api/users", wren).WantProblem(400, "invalid_request")

	hash := s.hasher.derive(wren.Password, []byte("a pinch of salt"), cost{kibibytes: 8, passes: 1})
	if _, err := eventstore.Execute(t.Context(), s.users, eventstore.Command{Key: "wren"}, signUp(profile{UserID: "wren"}, hash, time.Now())); err != nil {
		t.Fatal(err)
	}
	server.Do("POST", "/api/login", wren).Want(200)
}
