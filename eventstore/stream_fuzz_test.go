package eventstore_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// A streamFrame is a frame as a client with no library reads it.
type streamFrame struct {
	Kind      string
	Partition int
	Offset    int64
}

// Whatever the query, a stream is refused with a 4xx or is exactly the events that were asked for.
func FuzzStreamQuery(f *testing.F) {
	const events = 3 // in each of two partitions
	log, err := eventstore.OpenLog(f.Context(), memory.New(), newConfig(2))
	if err != nil {
		f.Fatal(err)
	}
	defer log.Close()
	counters := eventstore.NewEntities(log, counter)
	for i := range 2 * events {
		if _, err := eventstore.Execute(f.Context(), counters, eventstore.Command{Key: keyIn(i % 2)}, count("")); err != nil {
			f.Fatal(err)
		}
	}
	server := httptest.NewServer(log)
	defer server.Close()

	for _, after := range []string{"", " Head ", "0:1, 1:3", "0:4", "7:0", "7:1", "0:x", "5:9223372036854775807,6:9223372036854775807,0:5"} {
		f.Add(after, "", "")
	}
	for _, partitions := range []string{"1", "1, 1,0", ",", "2", "-1"} {
		f.Add("0:2", partitions, "")
	}
	f.Add("", "", "another")

	f.Fuzz(func(t *testing.T, after, partitions, epoch string) {
		ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
		defer cancel()
		query := url.Values{"after": {after}, "partitions": {partitions}, "epoch": {epoch}}
		ws, res, err := websocket.Dial(ctx, server.URL+"?"+query.Encode(), nil) //nolint:bodyclose // Dial has.
		if err != nil {
			if res == nil || res.StatusCode/100 != 4 {
				t.Fatalf("the refusal is %v", err)
			}
			return
		}
		defer ws.CloseNow()

		at, err := eventstore.ParseOffsets(after)
		if err != nil {
			at = eventstore.Offsets{0: events, 1: events} // It can only have been "head".
		}
		only := strings.Fields(strings.ReplaceAll(partitions, ",", " "))
		wanted := func(partition int) bool {
			return len(only) == 0 || slices.ContainsFunc(only, func(name string) bool { n, _ := strconv.Atoi(name); return n == partition })
		}
		for frame := (streamFrame{}); frame.Kind != "caught-up"; {
			_, data, err := ws.Read(ctx)
			check(t, err)
			check(t, json.Unmarshal(data, &frame))
			if frame.Kind == "event" {
				if at[frame.Partition]++; frame.Offset != at[frame.Partition] || !wanted(frame.Partition) {
					t.Fatalf("got %s", data)
				}
			}
		}
		for partition := range 2 {
			if at[partition] > events || wanted(partition) && at[partition] != events {
				t.Errorf("partition %d is caught up at %d of %d", partition, at[partition], events)
			}
		}
	})
}

// Whatever a server sends, a Remote delivers its events in order up to the first frame that it can't
// read, invents none, and ends with an error. Each line of the input is a frame.
func FuzzRemoteFrames(f *testing.F) {
	const hello = `{"kind":"hello","epoch":"e","heads":[2]}` + "\n"
	event := func(offset int) string {
		return fmt.Sprintf(`{"kind":"event","partition":0,"offset":%d,"type":"T","time":"2026-01-01T00:00:00Z","data":{"n":1}}`+"\n", offset)
	}
	for _, between := range []string{"", `{"kind":"heartbeat","heads":[2]}`, `{"kind":"new","offset":9}`, `{"kind":"event"}`, "null", "{", `{"offset":"1"}`,
		`{"kind":"events","events":[{"offset":7,"data":1},{},{"offset":8,"data":2}]}`, `{"kind":"new","events":[{"offset":7}]}`} {
		f.Add([]byte(hello + event(1) + strings.TrimLeft(between+"\n", "\n") + event(2)))
	}
	f.Add([]byte{})

	scripts := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		script := <-scripts
		if ws, err := websocket.Accept(w, r, nil); err == nil {
			for frame := range bytes.Lines(script) {
				_ = ws.Write(r.Context(), websocket.MessageText, frame)
			}
			_ = ws.Close(websocket.StatusGoingAway, "")
		}
	}))
	defer server.Close()

	f.Fuzz(func(t *testing.T, script []byte) {
		var want, got []string
		var epoch string
		readable := true
		for i, text := range slices.Collect(bytes.Lines(script)) {
			var hello struct {
				Kind, Log, Epoch string
				Heads            []int64
			}
			var frame struct {
				Kind string
				eventstore.Event
				Events []eventstore.Event
			}
			if i == 0 {
				readable = json.Unmarshal(text, &hello) == nil
				epoch = hello.Epoch
			} else {
				readable = json.Unmarshal(text, &frame) == nil
			}
			if !readable {
				break
			}
			for _, e := range map[string][]eventstore.Event{"event": {frame.Event}, "events": frame.Events}[frame.Kind] {
				if e.Offset != 0 {
					want = append(want, fmt.Sprintf("%s %d:%d %s", epoch, e.Partition, e.Offset, e.Data))
				}
			}
		}

		scripts <- script
		err := eventstore.Dial(server.URL, "log", "").Follow(t.Context(), eventstore.Cursor{}, func(events []eventstore.Event) error {
			for _, e := range events {
				got = append(got, fmt.Sprintf("%s %d:%d %s", e.Epoch, e.Partition, e.Offset, e.Data))
			}
			return nil
		})
		if !slices.Equal(got, want) {
			t.Errorf("got %q; want %q", got, want)
		}
		// Subscribe connects again after ErrUnavailable, and would meet a bad frame for ever.
		if err == nil || errors.Is(err, eventstore.ErrUnavailable) != readable {
			t.Errorf("it ended with %v; that all frames were readable is %t", err, readable)
		}
	})
}
