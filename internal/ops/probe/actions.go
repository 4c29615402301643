package probe

import (
	"cmp"
	"context"
	"net/http"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
)

func (p *Prober) actions(c *sessions) []action {
	p.postUUID = cmp.Or(p.postUUID, uuid.NewString())
	author, reader, writer := p.author.ID, p.reader.ID, p.writer.ID
	var (
		likes    = "/api/chirps/" + author + "/" + permanentUUID + "/likes"
		follow   = "/api/users/" + writer + "/friends/" + author
		postUUID = client.Fields{"uuid": p.postUUID, "message": "A probe checks that posting works, and then deletes this."}
	)
	return []action{
		{name: Feed, service: "activity", do: get(c.reader, "/api/activity/"+reader+"/feed")},
		{name: Chirps, service: "chirp", do: get(c.reader, "/api/chirps/"+author)},
		{name: Profile, service: "friend", do: get(c.reader, "/api/users/"+author)},
		{name: Post, service: "chirp", do: send(c.writer, http.MethodPost, "/api/chirps/"+writer, postUUID), undo: p.deletePost(c.writer)},
		{name: Like, service: "like", do: send(c.reader, http.MethodPut, likes+"/"+reader, nil), undo: send(c.reader, http.MethodDelete, likes+"/"+reader, nil)},
		{name: Likers, service: "like", do: get(c.reader, likes)},
		{name: Follow, service: "friend", do: send(c.writer, http.MethodPut, follow, nil), undo: send(c.writer, http.MethodDelete, follow, nil)},
		// Not as one whose session the probes use: enough sign-ins would end that.
		{name: SignIn, service: "friend", do: send(p.visitor, http.MethodPost, "/api/login", client.Fields{"userId": author, "password": p.author.Password})},
		{name: Notifications, service: "activity", do: get(c.reader, "/api/activity/"+reader+"/notifications")},
		{name: Search, service: "search", do: get(c.reader, "/api/search/chirps?q=probes")},
		{name: Presence, service: "presence", do: get(c.reader, "/api/presence?users="+author)},
	}
}

func (p *Prober) deletePost(as client.Client) func(context.Context) error {
	return func(ctx context.Context) error {
		err := as.Do(ctx, http.MethodDelete, "/api/chirps/"+p.writer.ID+"/"+p.postUUID, nil, nil)
		if err == nil || problem.Is(err, problem.NotFound) {
			p.postUUID = ""
		}
		return err
	}
}

func get(as client.Client, path string) func(context.Context) error {
	return func(ctx context.Context) error { return as.Do(ctx, http.MethodGet, path, nil, new(any)) }
}

func send(as client.Client, method, path string, body any) func(context.Context) error {
	return func(ctx context.Context) error { return as.Do(ctx, method, path, body, nil) }
}
