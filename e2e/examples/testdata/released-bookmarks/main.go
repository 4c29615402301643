// This is examples/bookmarks as it was released, written against package member. Never change it.
package main

import (
	"cmp"
	"context"
	"flag"
	"log"
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/sqlite"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

var (
	gateway = flag.String("gateway", "http://127.0.0.1:9000", "the gateway")
	data    = flag.String("data", ".chirper", "the folder that has the system's secret, and gets bookmarks.db")
)

type service struct {
	member  *member.Member
	shelves *eventstore.Entities[shelf]
	chirps  *eventstore.Table[chirpapi.ChirpPosted]
}

func main() {
	flag.Parse()
	m, err := member.New(member.Config{Name: "bookmarks", Gateways: []string{*gateway}, SecretFile: *data + "/secret"})
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(m.Run(context.Background(), nil, (&service{member: m}).open))
}

func (s *service) open(ctx context.Context) (*member.Service, error) {
	store, err := sqlite.Open(ctx, *data+"/bookmarks.db")
	if err != nil {
		return nil, err
	}
	own, err := eventstore.OpenLog(ctx, store, eventstore.LogConfig{Name: "bookmarks"})
	if err != nil {
		return nil, err
	}
	consumer := eventstore.NewConsumer(store, "chirps", s.member.Stream(chirpapi.Log))
	s.shelves, s.chirps = eventstore.NewEntities(own, entity), copyChirps(consumer)

	routes := chi.NewRouter().With(member.After(consumer))
	routes.Put("/api/bookmarks/{id}/{author}/{uuid}", member.Handle(s.save))
	routes.Get("/api/bookmarks/{id}", member.Handle(s.list))
	return &member.Service{Routes: routes, Log: own, Consumers: []*eventstore.Consumer{consumer}}, nil
}

func (s *service) save(w http.ResponseWriter, r *http.Request) error {
	user, err := s.member.Self(r, "id")
	if err != nil {
		return err
	}
	chirp := strings.ToLower(chirpapi.Key(chi.URLParam(r, "author"), chi.URLParam(r, "uuid")))
	if known, err := s.chirps.Lookup(r.Context(), chirp); len(known) == 0 {
		return cmp.Or(err, eventstore.Reject("not_found", "there is no such chirp"))
	}
	result, err := member.Execute(w, r, s.shelves, member.Write{Actor: user, Entity: user, Request: []any{chirp}}, bookmark(chirp))
	if err != nil {
		return err
	}
	return member.JSON(w, http.StatusOK, map[string]bool{"added": result.Answer})
}

func (s *service) list(w http.ResponseWriter, r *http.Request) error {
	user, err := s.member.Self(r, "id")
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
	chirps := []chirpapi.ChirpPosted{}
	for _, key := range saved {
		if row, found := known[key]; found { // A deleted chirp is not.
			chirps = append(chirps, row.Value)
		}
	}
	return member.JSON(w, http.StatusOK, chirps)
}
