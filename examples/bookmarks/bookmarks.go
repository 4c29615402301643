package main

import (
	"context"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// Bookmarked says that the user whom the event's key names has saved a chirp.
type Bookmarked struct {
	Chirp string `json:"chirp"` // author/uuid
}

func (Bookmarked) EventType() string { return "Bookmarked" }

// Cleared says that the user's account was deleted, and their shelf with it.
type Cleared struct{}

func (Cleared) EventType() string { return "Cleared" }

// Erases makes the event redact the user's earlier ones. What someone saved is personal.
func (Cleared) Erases()       {}
func (e *Bookmarked) Redact() { e.Chirp = "" }

// shelf is the state of one user: their last 100 bookmarks, the newest first.
type shelf []string

var entity = eventstore.Entity[shelf]{
	Events: []eventstore.Payload{Bookmarked{}, Cleared{}, friendapi.DataErased{}},
	Apply: func(s shelf, event eventstore.Payload) shelf {
		switch e := event.(type) {
		case Bookmarked:
			return append(shelf{e.Chirp}, s[:min(len(s), 99)]...)
		case Cleared:
			return nil
		}
		return s
	},
}

// bookmark answers whether the chirp is new on the shelf.
func bookmark(chirp string) eventstore.Decision[shelf, bool] {
	return func(s shelf) (bool, []eventstore.Payload, error) {
		if slices.Contains(s, chirp) {
			return false, nil, nil
		}
		return true, []eventstore.Payload{Bookmarked{chirp}}, nil
	}
}

func clearShelf(s shelf) (bool, []eventstore.Payload, error) {
	if len(s) == 0 {
		return false, nil, nil
	}
	return true, []eventstore.Payload{Cleared{}}, nil
}

// copyChirps keeps this service's own copy of every chirp, so that it never asks the chirp service.
func copyChirps(c *eventstore.Consumer) *eventstore.Table[chirpapi.ChirpPosted] {
	chirps := eventstore.NewTable[chirpapi.ChirpPosted](c, "chirps")
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, e chirpapi.ChirpPosted) error {
		return chirps.Put(b, b.Event.Key, "", e)
	})
	eventstore.On(c, func(_ context.Context, b *eventstore.Batch, _ chirpapi.ChirpDeleted) error {
		return chirps.Delete(b, b.Event.Key, "")
	})
	return chirps
}
