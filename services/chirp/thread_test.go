package chirp

import (
	"testing"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

func TestAReplyOpensAndRepeatsThoughARestoreLostItsRoot(t *testing.T) {
	own := new(service)
	s := kittest.Start(t, chirpapi.Log, own.open, eventtest.NewLog(t, "like"), eventtest.NewLog(t, "friend"))
	lost := &chirpapi.Ref{UserID: "wren", UUID: uuid.NewString()}
	reply := chirpapi.ChirpPosted{UserID: "finch", UUID: uuid.NewString(), Message: "still here", Timestamp: dawn, ReplyTo: lost, Root: lost}
	key := chirpapi.Key(reply.UserID, reply.UUID)
	if _, err := eventstore.Execute(t.Context(), own.chirps, eventstore.Command{Key: key}, post(reply)); err != nil {
		t.Fatal(err)
	}

	var thread struct {
		Ancestors []placeholder
		Chirp     chirpapi.ChirpPosted
	}
	s.Get("/api/chirps/"+key+"/thread", &thread)
	if len(thread.Ancestors) != 1 || thread.Ancestors[0].Gone != "deleted" || thread.Chirp.Message != reply.Message {
		t.Errorf("the thread is %+v", thread)
	}

	var repeat chirpapi.ChirpPosted
	s.As("finch").Do("POST", "/api/chirps/finch", map[string]any{"uuid": reply.UUID, "message": reply.Message, "replyTo": lost}).Want(201).Decode(&repeat)
	if repeat.Root == nil || *repeat.Root != *lost {
		t.Errorf("a repeat of the reply has the root %v; want %v, as at first", repeat.Root, lost)
	}
}
