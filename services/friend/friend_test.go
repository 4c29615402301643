package friend

import (
	"fmt"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/friend/friendapi"
)

type events = eventtest.Events

var (
	created = friendapi.UserCreated{UserID: "wren", Name: "Wren"}
	added   = friendapi.FriendAdded{UserID: "wren", FriendID: "finch"}
	removed = friendapi.FriendRemoved(added)
)

func TestProfile(t *testing.T) {
	wren := profile{UserID: "wren", Name: "Wren", Friends: []string{"finch"}}
	singing := wren
	singing.Bio = "sings"

	eventtest.Decisions(t, entity, eventtest.Cases[user, profile]{
		"signing up": {
			When: signUp(wren, "hash", time.UnixMilli(0)),
			Then: events{created, passwordSet{"hash"}, added}, Answer: wren,
		},
		"a taken id": {
			Given: events{created},
			When:  signUp(wren, "hash", time.UnixMilli(0)), Refused: string(userExists),
		},
		"editing one field keeps the other": {
			Given: events{created, added},
			When:  edit("wren", nil, new("sings")),
			Then:  events{friendapi.ProfileChanged{UserID: "wren", Name: "Wren", Bio: "sings"}}, Answer: singing,
		},
		"an edit that changes nothing": {
			Given: events{created, added},
			When:  edit("wren", new("Wren"), nil), Answer: wren,
		},
		"editing nobody": {
			When: edit("wren", nil, nil), Refused: string(kit.NotFound),
		},
	})
}

func TestFollows(t *testing.T) {
	full := events{created}
	for i := range text.MaxUsers {
		full = append(full, friendapi.FriendAdded{UserID: "wren", FriendID: fmt.Sprint(i)})
	}

	eventtest.Decisions(t, entity, eventtest.Cases[user, bool]{
		"following":             {Given: events{created}, When: follow("wren", "finch", true), Then: events{added}, Answer: true},
		"following twice":       {Given: events{created, added}, When: follow("wren", "finch", true)},
		"following nobody":      {Given: events{created}, When: follow("wren", "finch", false), Refused: string(kit.NotFound)},
		"following too many":    {Given: full, When: follow("wren", "finch", true), Refused: string(kit.Invalid)},
		"a repeat at the limit": {Given: full, When: follow("wren", "7", true)},
		"unfollowing":           {Given: events{created, added}, When: unfollow("wren", "finch"), Then: events{removed}, Answer: true},
		"unfollowing twice":     {Given: events{created, added, removed}, When: unfollow("wren", "finch")},
	})
}

func TestPasswords(t *testing.T) {
	h := newHasher()
	hash, _ := h.hash(t.Context(), "wren", "open sesame")
	again, _ := h.hash(t.Context(), "wren", "open sesame")
	cheaper := h.derive("open sesame", []byte("some salt"), cost{kibibytes: 64, passes: 1})
	if hash == again {
		t.Error("two hashes of one password are the same")
	}
	for _, c := range []struct {
		password, hash string
		want           bool
	}{{"open sesame", hash, true}, {"open sesame", cheaper, true}, {"Open sesame", hash, false}, {"", "", false}} {
		if got, err := h.matches(t.Context(), "wren", c.password, c.hash, func() error { return nil }); err != nil || got != c.want {
			t.Errorf("%q against %q: %v, %v", c.password, c.hash, got, err)
		}
	}
}
