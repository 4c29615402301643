package eventstore_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func listen(t *testing.T, p process) *httptest.Server {
	server := httptest.NewServer(p.Log)
	t.Cleanup(server.Close)
	return server
}

// serve returns the log as another process sees it.
func serve(t *testing.T, p process) *eventstore.Remote {
	return eventstore.Dial(listen(t, p).URL, p.Name(), "")
}

func TestFrames(t *testing.T) {
	t.Parallel()
	p := start(t, memory.New(), newConfig(2))
	p.countMany(t, keyIn(0), "", 2)
	p.count(t, keyIn(1), "other")
	first := collect(t, p, eventstore.Cursor{Only: []int{0}}, 2)[1]
	other := collect(t, p, eventstore.Cursor{Only: []int{1}}, 1)[0]
	client := apitest.New(listen(t, p).URL)

	socket := client.Dial(t, "/?after=0:1&partitions=0&epoch="+first.Epoch, nil)
	when, _ := json.Marshal(first.Time)
	for i, frame := range apitest.Next[json.RawMessage](t, socket, 4) {
		want := []string{
			fmt.Sprintf(`{"kind":"hello","log":%q,"epoch":%q,"heads":[2,1],"last":[%q,%q]}`, p.Name(), first.Epoch, first.ID, other.ID),
			fmt.Sprintf(`{"kind":"event","partition":0,"offset":2,"id":%q,"type":"Counted","key":%q,"time":%s,"data":%s}`, first.ID, keyIn(0), when, first.Data),
			`{"kind":"caught-up"}`,
			`{"kind":"heartbeat","heads":[2,1]}`,
		}[i]
		if string(frame) != want {
			t.Errorf("frame %d is %s; want %s", i, frame, want)
		}
	}

	socket = client.Dial(t, "/?after=head", nil)
	if frames := apitest.Next[struct{ Kind string }](t, socket, 2); frames[1].Kind != "caught-up" {
		t.Errorf("after=head began with %v", frames)
	}

	for query, code := range map[string]string{
		"after=0:3": "offset_ahead", "after=5:1": "offset_ahead", "epoch=other": "epoch_mismatch",
		"after=7": "invalid_request", "after=0:-1": "invalid_request", "after=0:1,0:2": "invalid_request", "partitions=2": "invalid_request",
		"batches=some": "invalid_request",
	} {
		if _, answer := client.TryDial(t, "/?"+query); answer.Code() != code || (code == "invalid_request") != (answer.Status == 400) {
			t.Errorf("%s; want %s", answer, code)
		}
	}
}

func TestAReaderThatAsksGetsManyEventsInAFrame(t *testing.T) {
	t.Parallel()
	p := start(t, memory.New(), newConfig(1))
	for _, size := range []int{1, 1, 1, 40 << 10, 20 << 10, 1, 20 << 10} {
		_, err := p.execute(t, eventstore.Command{Key: "key"}, count(strings.Repeat("x", size)))
		check(t, err)
	}
	type batch struct {
		Kind   string
		Events []struct{ Offset int }
	}
	frames := apitest.Next[batch](t, apitest.New(listen(t, p).URL).Dial(t, "/?batches=True", nil), 6)
	if got, want := fmt.Sprint(frames), "[{hello []} {events [{1} {2} {3}]} {events [{4}]} {events [{5} {6}]} {events [{7}]} {caught-up []}]"; got != want {
		t.Errorf("the frames are %s; want %s", got, want)
	}
}

func TestParseOffsets(t *testing.T) {
	got, err := eventstore.ParseOffsets(" 3 : 7, 0:41,\r\n")
	if err != nil || !maps.Equal(got, eventstore.Offsets{0: 41, 3: 7}) || got.String() != "0:41,3:7" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnInstanceThatIsBehindAcceptsAnOffsetFromAnother(t *testing.T) {
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		config := newConfig(1)
		behind, ahead := start(t, store, config), start(t, store, config)
		ahead.countMany(t, "key", "", 2)
		if events := collect(t, behind, eventstore.Cursor{Offsets: eventstore.Offsets{0: 1}}, 1); len(events) != 1 || events[0].Offset != 2 {
			t.Errorf("got %+v", events)
		}
		err := eventstore.Subscribe(t.Context(), serve(t, behind), eventstore.Cursor{Offsets: eventstore.Offsets{0: 3}}, nil)
		if !errors.Is(err, eventstore.ErrOffsetAhead) {
			t.Errorf("an offset that really is ahead gave %v", err)
		}
	})
}

// The slow reader has far more waiting than any buffer holds, in events larger than the library's
// default frame limit.
func TestASlowReaderSlowsOnlyItselfAndMissesNothing(t *testing.T) {
	const events = 200
	p := start(t, memory.New(), newConfig(1))
	source := serve(t, p)
	resume, done := make(chan struct{}), make(chan error)
	go func() {
		next := int64(1)
		done <- eventstore.Subscribe(t.Context(), source, eventstore.Cursor{}, func(batch []eventstore.Event) error {
			<-resume
			for _, e := range batch {
				if e.Offset != next {
					return fmt.Errorf("got offset %d where %d is due", e.Offset, next)
				}
				next++
			}
			if next > events {
				return io.EOF
			}
			return nil
		})
	}()
	for range events {
		_, err := p.execute(t, eventstore.Command{Key: testenv.Unique("key")}, count(strings.Repeat("x", 40<<10)))
		check(t, err)
	}
	collect(t, source, eventstore.Cursor{}, events)
	close(resume)
	if err := <-done; !errors.Is(err, io.EOF) {
		t.Error(err)
	}
}

func TestHeartbeatsEndAConnectionThatIsBlackHoled(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.BothStores(t, func(t *testing.T, store eventstore.Store) {
		p := start(t, store, newConfig(1))
		p.count(t, "key", "before")
		proxyURL, blackHole := proxy(t, listen(t, p).Listener.Addr().String())

		ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
		defer cancel()
		var offsets []int64
		err := eventstore.Subscribe(ctx, eventstore.Dial(proxyURL, p.Name(), ""), eventstore.Cursor{}, func(events []eventstore.Event) error {
			if offsets = append(offsets, events[0].Offset); len(offsets) > 1 {
				return io.EOF
			}
			blackHole()
			p.count(t, "key", "after")
			return nil
		})
		if !errors.Is(err, io.EOF) || offsets[1] != 2 {
			t.Errorf("got the offsets %v and %v", offsets, err)
		}
	})
}

// proxy passes connections on. After blackHole, those that are open stay so and deliver nothing.
func proxy(t *testing.T, target string) (url string, blackHole func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	var era atomic.Int32
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", target)
			if err != nil {
				return
			}
			born := era.Load()
			go func() { _, _ = io.Copy(server, client); _ = errors.Join(server.Close(), client.Close()) }()
			go func() {
				buffer := make([]byte, 4096)
				for n, err := server.Read(buffer); err == nil; n, err = server.Read(buffer) {
					if era.Load() == born {
						_, _ = client.Write(buffer[:n])
					}
				}
			}()
		}
	}()
	return "http://" + listener.Addr().String(), func() { era.Add(1) }
}

func TestARemoteAsksAgainWhenItIsGivenTheAddressOfAProcessThatHasGone(t *testing.T) {
	p := start(t, memory.New(), newConfig(1))
	gone := listen(t, p)
	urls := []string{gone.URL, listen(t, p).URL}
	gone.Close()
	remote := &eventstore.Remote{Log: p.Name(), Locate: func(context.Context) (url, token string, err error) {
		url, urls = urls[0], urls[len(urls)-1:]
		return url, "", nil
	}}
	_, err := remote.Heads(t.Context())
	check(t, err)
}

// The server stays well, so nothing else would end the stream.
func TestARemoteLeavesAServerThatItIsToldHasFailed(t *testing.T) {
	p := start(t, memory.New(), newConfig(1))
	p.count(t, "key", "one")
	remote, failed := serve(t, p), make(chan struct{})
	remote.Outlive = func(context.Context, string) { <-failed }
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	err := remote.Follow(ctx, eventstore.Cursor{}, func([]eventstore.Event) error { close(failed); return nil })
	if !errors.Is(err, eventstore.ErrUnavailable) {
		t.Errorf("the stream ended with %v; want it to be unavailable", err)
	}
}
