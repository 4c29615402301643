package chirp

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/kit/ticket"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/media/mediaapi"
)

func TestPostingPictures(t *testing.T) {
	s := kittest.Start(t, chirpapi.Log, New, eventtest.NewLog(t, "like"), eventtest.NewLog(t, "friend"))
	picture := ticket.Picture{Ref: mediaapi.Ref{UserID: "wren", PictureID: uuid.NewString()}, Width: 40, Height: 30}
	good := attachment{Ticket: ticket.Sign(s.Env.Keys, picture, time.Now().Add(time.Hour)).Token + "\n", Alt: " A nest\r\n"}
	expired := attachment{Ticket: ticket.Sign(s.Env.Keys, picture, time.Now().Add(-time.Second)).Token, Alt: good.Alt}
	post := func(c kittest.Client, media ...attachment) kittest.Response {
		return c.Do("POST", "/api/chirps/wren", postBody{Message: " ", Media: media})
	}
	wren := s.As("wren")

	post(wren).WantProblem(400, "invalid_request")
	post(wren, slices.Repeat([]attachment{good}, 5)...).WantProblem(400, "invalid_request")
	post(wren, attachment{good.Ticket, strings.Repeat("é", 1501)}).WantProblem(400, "invalid_request")
	for _, forged := range []string{"", "x" + good.Ticket, s.Env.Keys.Session("wren", time.Now()).Token} {
		post(wren, attachment{Ticket: forged}).WantProblem(403, "ticket_invalid")
	}
	s.As("finch").Do("POST", "/api/chirps/finch", postBody{Media: []attachment{good}}).WantProblem(403, "ticket_invalid")

	// The refusal is not remembered against the key, and a repeat needs no ticket that is still good.
	once := wren.With("Idempotency-Key", "once")
	post(once, expired).WantProblem(403, "ticket_expired")
	if first, again := post(once, good).Want(201), post(once, expired).Want(201); !bytes.Equal(first.Body, again.Body) {
		t.Errorf("%s, and then %s", first, again)
	}
	post(once, good, good).WantProblem(422, "idempotency_key_reused")

	want := []chirpapi.Picture{{ID: picture.PictureID, URL: picture.URL(), ThumbnailURL: picture.ThumbnailURL(), Width: 40, Height: 30, Alt: "A nest"}}
	if chirps := kittest.All[chirpapi.ChirpPosted](wren, "/api/chirps/wren"); len(chirps) != 1 || !slices.Equal(chirps[0].Pictures(), want) {
		t.Errorf("wren has %+v", chirps)
	}
	post(wren, slices.Repeat([]attachment{{good.Ticket, strings.Repeat("é", 1500)}}, 4)...).Want(201)
}
