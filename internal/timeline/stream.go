package timeline

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/live"
	"github.com/chirper/chirper/internal/socket"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

const recentChirps = 10

// A Stream sends chirps on a socket, one to a frame and none twice. Its caller watches the authors
// on the timelines' tail, settles, sends from the tables, and then passes on the events that it gets.
type Stream struct {
	timelines *Timelines
	conn      *socket.Conn
	reader    string

	// What has been sent. Little comes from the tables, so that is a set. Events never end, but an
	// author's are in order, so the last offset of each author is enough.
	fromTables map[string]bool
	fromEvents map[string]int64
}

// NewStream returns a stream for a reader, who may be nobody.
func (t *Timelines) NewStream(conn *socket.Conn, reader string) *Stream {
	return &Stream{timelines: t, conn: conn, reader: reader, fromTables: map[string]bool{}, fromEvents: map[string]int64{}}
}

// SendHistory is SendSince for a socket that gets no events, and so need remember nothing.
func (t *Timelines) SendHistory(ctx context.Context, conn *socket.Conn, reader string, authors []string, from time.Time) error {
	if _, err := t.Tail.AwaitTables(ctx); err != nil {
		return err
	}
	return (&Stream{timelines: t, conn: conn, reader: reader}).SendSince(ctx, authors, from)
}

// SendRecent sends the authors' last ten chirps in all, oldest first.
func (s *Stream) SendRecent(ctx context.Context, authors []string) error {
	var recent []Chirp
	for chirp, err := range s.unsent(ctx, authors, eventstore.Range{Descending: true, Limit: recentChirps}) {
		if err != nil {
			return err
		}
		if recent = append(recent, chirp); len(recent) == recentChirps {
			break
		}
	}
	slices.Reverse(recent)
	return s.send(ctx, recent...)
}

// SendSince sends the authors' chirps from a time on, oldest first.
func (s *Stream) SendSince(ctx context.Context, authors []string, from time.Time) error {
	var page []Chirp
	since := Since(from)
	for chirp, err := range s.unsent(ctx, authors, since) {
		if page = append(page, chirp); err == nil && len(page) == since.Limit {
			page, err = nil, s.send(ctx, page...)
		}
		if err != nil {
			return err
		}
	}
	return s.send(ctx, page...)
}

// SendEvent sends the chirp that an event posts, if it does.
func (s *Stream) SendEvent(ctx context.Context, e *eventstore.Event) error {
	posted, ok := live.As[chirpapi.ChirpPosted](e)
	if !ok || s.fromTables[e.Key] || e.Offset <= s.fromEvents[posted.UserID] {
		return nil
	}
	s.fromEvents[posted.UserID] = e.Offset
	return s.send(ctx, NewChirp(posted))
}

// unsent yields chirps from the tables, and takes note of those that may also come as events.
func (s *Stream) unsent(ctx context.Context, authors []string, r eventstore.Range) iter.Seq2[Chirp, error] {
	return func(yield func(Chirp, error) bool) {
		for entry, err := range s.timelines.merged(ctx, authors, r) {
			key := chirpapi.Key(entry.Value.UserID, entry.Value.UUID)
			if err == nil && (s.fromTables[key] || entry.Version <= s.fromEvents[entry.Key]) {
				continue
			}
			if s.fromTables != nil {
				s.fromTables[key] = true
			}
			if !yield(NewChirp(entry.Value), err) {
				return
			}
		}
	}
}

func (s *Stream) send(ctx context.Context, chirps ...Chirp) error {
	if err := s.timelines.Fill(ctx, s.reader, chirps); err != nil {
		return err
	}
	return socket.SendEach(s.conn, chirps)
}
