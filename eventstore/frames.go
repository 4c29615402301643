package eventstore

import "github.com/chirper/chirper/internal/socket"

// batchBytes is about the size of a frame of many events. A reader answers pings only between frames.
const batchBytes = 32 << 10

// A frame is a message of a stream that has no event.
type frame struct {
	Kind  string   `json:"kind"` // hello, caught-up or heartbeat
	Log   string   `json:"log,omitempty"`
	Epoch string   `json:"epoch,omitempty"`
	Heads []int64  `json:"heads,omitempty"`
	Last  []string `json:"last,omitempty"` // of hello: the id of the event at each head, or ""
}

type eventFrame struct {
	Kind string `json:"kind"`
	Event
}

// A batchFrame goes only to a reader that has asked for those.
type batchFrame struct {
	Kind   string  `json:"kind"`
	Events []Event `json:"events"`
}

// send writes events in the frames that the reader has asked for.
func (r *reader) send(conn *socket.Conn, events []Event) error {
	if !r.batches {
		return socket.SendBacklog(conn, convert(events, func(e Event) eventFrame { return eventFrame{"event", e} }))
	}
	var frames []batchFrame
	for len(events) > 0 {
		n, room := 1, batchBytes-events[0].size()
		for ; n < len(events) && events[n].size() <= room; n++ {
			room -= events[n].size()
		}
		frames, events = append(frames, batchFrame{"events", events[:n]}), events[n:]
	}
	return socket.SendBacklog(conn, frames)
}

// size is about how many bytes the event takes, in a frame or in memory.
func (e *Event) size() int { return 320 + len(e.Key) + len(e.Data) }

// An anyFrame is what a reader decodes each frame into. A server of the first release sends no batches.
type anyFrame struct {
	eventFrame
	Events []Event `json:"events"`
}

func (f *anyFrame) events() []Event {
	switch f.Kind {
	case "event":
		return []Event{f.Event}
	case "events":
		return f.Events
	}
	return nil
}
