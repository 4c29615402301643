package contracts_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// A channel is an open socket whose frames are checked.
type channel struct {
	*apitest.Socket
	name     string
	messages map[string][]node // by the server's action, "send" or "receive"
	unseen   checklist
	frames   chan []byte
}

// dial opens a channel as a user, and sends it some frames.
func dial(t *testing.T, document node, name string, c apitest.Client, user string, frames ...any) *channel {
	t.Helper()
	address := strings.ReplaceAll(document.at("channels", name, "address").text(), "{id}", user)
	ch := &channel{Socket: c.Dial(t, address, nil), name: name, messages: map[string][]node{}, unseen: checklist{}, frames: make(chan []byte, 1024)}
	go func() { // Only a peer that reads answers pings.
		defer close(ch.frames)
		for {
			_, frame, err := ch.Conn.Read(context.Background())
			if err != nil || len(ch.frames) == cap(ch.frames) {
				return
			}
			ch.frames <- frame
		}
	}()
	for _, key := range document.at("channels", name, "messages").keys() {
		ch.unseen[document.at("channels", name, "messages", key).pointer] = true
	}
	for _, id := range document.at("operations").keys() {
		operation := document.at("operations", id)
		if operation.at("channel").pointer != "/channels/"+name {
			continue
		}
		ch.messages[operation.at("action").text()] = operation.at("messages").items()
		socket, _ := apitest.New(c.URL).TryDial(t, address)
		if guarded := operation.at("security").value != nil; guarded != (socket == nil) {
			t.Errorf("%s: the document says that it needs a token: %v, but the server doesn't agree", id, guarded)
		}
	}
	for _, frame := range frames {
		ch.check(t, "receive", encode(frame))
		ch.Send(t, frame)
	}
	return ch
}

func (ch *channel) check(t *testing.T, action string, frame []byte) {
	t.Helper()
	var mismatches error
	i := slices.IndexFunc(ch.messages[action], func(message node) bool {
		err := message.at("payload").validate(frame)
		mismatches = errors.Join(mismatches, err)
		return err == nil
	})
	if i < 0 {
		t.Fatalf("%s: %s is none of its messages: %v", ch.name, frame, mismatches)
	}
	delete(ch.unseen, ch.messages[action][i].pointer)
}

// read checks the next frame.
func (ch *channel) read(t *testing.T) {
	t.Helper()
	select {
	case frame, open := <-ch.frames:
		if !open {
			t.Fatalf("%s was closed", ch.name)
		}
		ch.check(t, "send", frame)
	case <-time.After(testenv.Patience):
		t.Fatalf("%s is silent", ch.name)
	}
}

// readAll checks frames until each of the channel's messages has been seen, and no more have come.
func (ch *channel) readAll(t *testing.T) {
	t.Helper()
	defer ch.unseen.wantEmpty(t)
	for deadline := time.Now().Add(testenv.Patience); len(ch.unseen)+len(ch.frames) > 0 && time.Now().Before(deadline); {
		ch.read(t)
	}
}
