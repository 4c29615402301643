package friend

import (
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/kit/ticket"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/media/mediaapi"
)

func TestANewAvatarNamesTheOneThatItReplaces(t *testing.T) {
	had := events{friendapi.UserCreated{UserID: "wren"}, friendapi.AvatarChanged{UserID: "wren", PictureID: "old"}}
	eventtest.Decisions(t, entity, eventtest.Cases[user, profile]{"replaced": {
		Given:  had,
		When:   withAvatar(edit("wren", nil, nil), &avatarChoice{PictureID: "new"}),
		Then:   events{friendapi.AvatarChanged{UserID: "wren", PictureID: "new", Replaced: "old"}},
		Answer: profile{UserID: "wren", Friends: []string{}, AvatarURL: "/api/media/wren/new/thumbnail"},
	}})
}

func TestChangingAnAvatar(t *testing.T) {
	s := new(service)
	server := kittest.Start(t, friendapi.Log, s.open)
	mustDecide(t, s.users, "wren", signUp(profile{UserID: "wren", Name: "Wren"}, "hash", time.Now()))
	wren := server.As("wren")
	ticketOf := func(user string, life time.Duration) string {
		return ticket.Sign(server.Env.Keys, ticket.Picture{Ref: mediaapi.Ref{UserID: user, PictureID: "p"}}, time.Now().Add(life)).Token
	}
	edit := func(body map[string]any, status int, name, avatarURL string) {
		t.Helper()
		wren.Do("PATCH", "/api/users/wren", body).Want(status)
		var now profile
		if wren.Get("/api/users/wren", &now); now.Name != name || now.AvatarURL != avatarURL {
			t.Errorf("after %v, wren is %+v", body, now)
		}
	}
	const url = "/api/media/wren/p/thumbnail"
	edit(map[string]any{"name": "Jenny", "avatar": ticketOf("wren", -time.Second)}, 403, "Wren", "")
	edit(map[string]any{"avatar": ticketOf("finch", time.Hour)}, 403, "Wren", "")
	edit(map[string]any{"avatar": 7}, 400, "Wren", "")
	edit(map[string]any{"avatar": ticketOf("wren", time.Hour)}, 200, "Wren", url)
	edit(map[string]any{"name": "Jenny"}, 200, "Jenny", url)
	edit(map[string]any{"avatar": nil}, 200, "Jenny", "")
}
