// Bookmarks is a service that keeps its own copy of the chirps. It joins a running "chirper dev".
package main

import (
	"context"
	"net/http"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/archive"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/kit/run"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func main() { run.Main("bookmarks", open) }

type service struct {
	env      *kit.Env
	shelves  *eventstore.Entities[shelf]
	chirps   *eventstore.Table[chirpapi.ChirpPosted]
	accounts *accounts.Directory
}

func open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	consumer := eventstore.NewProjection(env.Store, "chirps", env.Stream(chirpapi.Log))
	s := &service{env: env, shelves: eventstore.NewEntities(log, entity), chirps: copyChirps(consumer)}
	s.accounts = accounts.New(env.Store, env.Stream(friendapi.Log))

	routes := kit.NewRouter().With(s.accounts.After(consumer))
	routes.Put("/api/bookmarks/{id}/{author}/{uuid}", s.save)
	routes.Get("/api/bookmarks/{id}", s.list)
	archive.Serve(env, routes, nil, archive.Value("bookmarks", func(ctx context.Context, user string) (shelf, error) {
		return eventstore.Read(ctx, s.shelves, user, func(saved shelf) shelf { return append(shelf{}, saved...) })
	}))
	opened := &kit.Service{Routes: routes, Log: log, Consumers: []*eventstore.Consumer{consumer, s.accounts.Projection}}

	// The copies of a deleted account's chirps go by themselves, with each ChirpDeleted.
	participant := erasure.Join(env, opened, s.shelves, func(ctx context.Context, user string) error {
		return erasure.Execute(ctx, s.shelves, user, clearShelf)
	})
	erasure.Undo(participant, func(user string, _ Bookmarked) (string, eventstore.Decision[shelf, bool]) { return user, clearShelf })
	return opened, nil
}

func (s *service) save(w http.ResponseWriter, r *http.Request) error {
	user, err := s.env.Self(r, "id")
	if err != nil {
		return err
	}
	author, err := kit.UserID(r, "author")
	if err != nil {
		return err
	}
	uuid, err := kit.UUID(r, "uuid")
	if err != nil {
		return err
	}
	chirp := chirpapi.Key(author, uuid)
	if known, err := s.chirps.Lookup(r.Context(), chirp); err != nil {
		return err
	} else if len(known) == 0 {
		return kit.NotFound.Errorf("there is no such chirp")
	}
	result, err := kit.Execute(w, r, s.shelves, kit.Write{Actor: user, Entity: user, Request: []any{chirp}}, bookmark(chirp))
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, map[string]bool{"added": result.Answer})
}

func (s *service) list(w http.ResponseWriter, r *http.Request) error {
	user, err := s.env.Self(r, "id")
	if err != nil {
		return err
	}
	saved, err := eventstore.Read(r.Context(), s.shelves, user, slices.Clone[shelf])
	if err != nil {
		return err
	}
	known, err := s.chirps.Lookup(r.Context(), saved...)
	if err != nil {
		return err
	}
	var authors []string
	for _, row := range known {
		authors = append(authors, row.Value.UserID)
	}
	screen, err := s.accounts.Screen(r.Context(), user, authors...)
	if err != nil {
		return err
	}
	chirps := []chirpapi.ChirpPosted{}
	for _, key := range saved {
		if row, found := known[key]; found && screen.Sees(row.Value.UserID) { // Neither deleted, nor hidden or blocked.
			chirps = append(chirps, row.Value)
		}
	}
	return kit.JSON(w, http.StatusOK, chirps)
}
