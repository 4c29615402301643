// Auction is a service whose lots close at a deadline, with the timer in deadline.go. It joins a running
// "chirper dev".
package main

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/run"
)

func main() { run.Main("auction", open) }

type service struct {
	env      *kit.Env
	auctions *eventstore.Entities[auction]
}

func open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	s := &service{env, eventstore.NewEntities(log, entity)}
	routes := kit.NewRouter()
	routes.Put("/api/auctions/{id}/{uuid}", s.offer)
	routes.Post("/api/auctions/{id}/{uuid}/bids", s.bid)
	routes.Get("/api/auctions/{id}/{uuid}", s.show)
	return &kit.Service{Routes: routes, Log: log}, nil
}

// lotOf returns the key of the lot that the path names: its seller and its uuid.
func lotOf(r *http.Request) (string, error) {
	seller, badSeller := kit.UserID(r, "id")
	uuid, badUUID := kit.UUID(r, "uuid")
	return seller + "/" + uuid, cmp.Or(badSeller, badUUID)
}

func (s *service) offer(w http.ResponseWriter, r *http.Request) error {
	seller, notSeller := s.env.Self(r, "id")
	lot, badLot := lotOf(r)
	body, badBody := kit.Decode[Opened](w, r)
	if err := cmp.Or(notSeller, badLot, badBody); err != nil {
		return err
	} else if body.Until.IsZero() {
		return kit.Invalid.Errorf("say until when the auction runs")
	}
	return s.execute(w, r, kit.Write{Actor: seller, Entity: lot, Request: []any{"open", body}}, openUntil(body.Until))
}

func (s *service) bid(w http.ResponseWriter, r *http.Request) error {
	bidder, signedOut := s.env.User(r)
	lot, badLot := lotOf(r)
	body, badBody := kit.Decode[struct{ Amount int }](w, r)
	if err := cmp.Or(signedOut, badLot, badBody); err != nil {
		return err
	}
	return s.execute(w, r, kit.Write{Actor: bidder, Entity: lot, Request: []any{"bid", body}}, bid(BidPlaced{bidder, body.Amount}, time.Now()))
}

func (s *service) execute(w http.ResponseWriter, r *http.Request, write kit.Write, decide eventstore.Decision[auction, struct{}]) error {
	if _, err := kit.Execute(w, r, s.auctions, write, decide); err != nil {
		return err
	}
	return kit.NoContent(w)
}

func (s *service) show(w http.ResponseWriter, r *http.Request) error {
	lot, err := lotOf(r)
	if err != nil {
		return err
	}
	a, err := eventstore.Read(r.Context(), s.auctions, lot, func(a auction) auction { return a })
	if err != nil {
		return err
	} else if a == (auction{}) {
		return kit.NotFound.Errorf("there is no such auction")
	}
	return kit.JSON(w, http.StatusOK, a)
}
