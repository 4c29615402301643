package main

import (
	"net/http"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

// An auction is the state of one lot.
type auction struct {
	Until  time.Time `json:"until,omitzero"` // while it is open
	Best   BidPlaced `json:"best,omitzero"`
	Closed bool      `json:"closed"`
}

// Opened says that a lot takes bids until a time.
type Opened struct {
	Until time.Time `json:"until"`
}

// BidPlaced says that someone bid more than all before them.
type BidPlaced struct {
	Bidder string `json:"bidder"`
	Amount int    `json:"amount"`
}

func (Opened) EventType() string    { return "Opened" }
func (BidPlaced) EventType() string { return "BidPlaced" }

var entity = eventstore.Entity[auction]{
	Events: []eventstore.Payload{Opened{}, BidPlaced{}, Closed{}},
	Timers: []eventstore.Timer[auction]{deadline},
	Apply: func(a auction, event eventstore.Payload) auction {
		switch e := event.(type) {
		case Opened:
			a.Until = e.Until
		case BidPlaced:
			a.Best = e
		case Closed:
			a.Until, a.Closed = time.Time{}, true
		}
		return a
	},
}

var (
	notOpen = kit.NewProblem("not_open", http.StatusConflict)
	tooLow  = kit.NewProblem("too_low", http.StatusConflict)
)

// openUntil also moves the deadline of a lot that is open.
func openUntil(until time.Time) eventstore.Decision[auction, struct{}] {
	return func(a auction) (struct{}, []eventstore.Payload, error) {
		if a.Closed {
			return struct{}{}, nil, notOpen.Reject("the auction has closed")
		}
		return struct{}{}, []eventstore.Payload{Opened{until}}, nil
	}
}

// bid looks at the time too, because after an outage the timer is late.
func bid(placed BidPlaced, now time.Time) eventstore.Decision[auction, struct{}] {
	return func(a auction) (struct{}, []eventstore.Payload, error) {
		switch {
		case !now.Before(a.Until):
			return struct{}{}, nil, notOpen.Reject("the auction is not open")
		case placed.Amount <= a.Best.Amount:
			return struct{}{}, nil, tooLow.Reject("bid more than %d", a.Best.Amount)
		}
		return struct{}{}, []eventstore.Payload{placed}, nil
	}
}
