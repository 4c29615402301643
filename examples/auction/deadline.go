package main

import (
	"time"

	"github.com/chirper/chirper/eventstore"
)

// Closed says that the deadline has passed, and which bid won.
type Closed BidPlaced

func (Closed) EventType() string { return "Closed" }

var deadline = eventstore.Timer[auction]{
	Name: "close",
	Due:  func(a auction) time.Time { return a.Until },
	Fire: func(a auction, _ eventstore.Firing) []eventstore.Payload { return []eventstore.Payload{Closed(a.Best)} },
}
