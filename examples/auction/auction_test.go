package main

import (
	"net/http"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit/kittest"
)

type events = eventtest.Events

func TestTheDeadline(t *testing.T) {
	noon := time.Date(2030, 5, 1, 12, 0, 0, 0, time.UTC)
	eventtest.Timers(t, entity, eventtest.TimerCases{
		"not before":        {Given: events{Opened{noon}}, When: noon.Add(-time.Second)},
		"the best bid wins": {Given: events{Opened{noon}, BidPlaced{"wren", 5}}, When: noon, Then: events{Closed{"wren", 5}}},
		"it can be moved":   {Given: events{Opened{noon}, Opened{noon.Add(time.Hour)}}, When: noon},
	})
}

func TestAnAuctionClosesByItself(t *testing.T) {
	s, lot := kittest.Start(t, "auction", open), "/api/auctions/wren/"+uuid.NewString()
	wren, finch := s.As("wren"), s.As("finch")
	s.Do("GET", lot, nil).Want(http.StatusNotFound)
	wren.Do("PUT", lot, Opened{time.Now().Add(time.Hour)}).Want(http.StatusNoContent)
	finch.Do("POST", lot+"/bids", `{"amount": 5}`).Want(http.StatusNoContent)
	finch.Do("POST", lot+"/bids", `{"amount": 5}`).WantProblem(http.StatusConflict, "too_low")

	wren.Do("PUT", lot, Opened{time.Now()}).Want(http.StatusNoContent)
	kittest.Eventually(t, "it closes", func() bool {
		var got auction
		s.Get(lot, &got)
		return got == auction{Best: BidPlaced{"finch", 5}, Closed: true}
	})
	finch.Do("POST", lot+"/bids", `{"amount": 6}`).WantProblem(http.StatusConflict, "not_open")
}
