package timeline

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/accounts"
	"github.com/chirper/chirper/kit/live"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

const recentChirps = 10

// A post is a new chirp on its way to the streams that follow its author.
type post struct {
	author, key string
	offset      int64
	frame       live.Frame
}

func (t *Timelines) publish(e eventstore.Event) {
	if posted, ok := live.As[chirpapi.ChirpPosted](e); ok {
		t.posts.Publish(posted.UserID, &post{posted.UserID, e.Key, e.Offset, t.Frame(posted, func(c Chirp) any { return c })})
	}
}

// A Stream sends some authors' chirps on a socket, one to a frame and none twice. It must be closed.
type Stream struct {
	*live.Subscriber[*post]
	timelines *Timelines
	socket    *kit.Socket
	reader    string
	shows     accounts.Rule

	// From when on chirps are wanted: of the authors that it started with, and of each that it followed later.
	started  time.Time
	followed map[string]time.Time

	// What has been sent. Little comes from the tables, so that is a set. Posts never end, but an
	// author's are in order, so the last offset of each author is enough.
	fromTables map[string]bool
	fromPosts  map[string]int64
}

// NewStream returns a stream for a reader, who may be nobody.
func (t *Timelines) NewStream(socket *kit.Socket, reader string, shows accounts.Rule) *Stream {
	return &Stream{
		Subscriber: t.posts.Subscribe(), timelines: t, socket: socket, reader: reader, shows: shows,
		fromTables: map[string]bool{}, fromPosts: map[string]int64{},
	}
}

// SendHistory sends the authors' chirps from a time on, oldest first.
func (t *Timelines) SendHistory(ctx context.Context, socket *kit.Socket, reader string, shows accounts.Rule, authors []string, from time.Time) error {
	if len(authors) > manyAuthors {
		release, err := t.histories.Take(ctx, 1)
		if err != nil {
			return err
		}
		defer release()
	}
	live.Freshen(ctx, t.Chirps)
	return (&Stream{timelines: t, socket: socket, reader: reader, shows: shows}).sendSince(ctx, authors, from)
}

// Start follows some authors, and sends their last ten chirps in all, oldest first.
func (s *Stream) Start(ctx context.Context, authors []string) error {
	if err := s.WatchFairly(ctx, authors...); err != nil {
		return err
	}
	live.Freshen(ctx, s.timelines.Chirps)
	recent, _, err := s.timelines.PageFor(ctx, s.reader, s.shows, authors, eventstore.Range{Descending: true, Limit: recentChirps})
	if err != nil {
		return err
	}
	if slices.Reverse(recent); len(recent) == recentChirps {
		s.started = recent[0].Timestamp
	}
	return s.send(ctx, recent)
}

// Follow changes the authors. Those who are new count from a time on, since their chirps and the follow
// come from two logs, and what they posted just after it may have passed already.
func (s *Stream) Follow(ctx context.Context, authors []string, from time.Time) error {
	known := map[string]bool{}
	for _, author := range s.Topics() {
		known[author] = true
	}
	if err := s.WatchFairly(ctx, authors...); err != nil {
		return err
	}
	var added []string
	followed := map[string]time.Time{}
	for _, author := range authors {
		if !known[author] {
			followed[author], added = from, append(added, author)
		} else if since, later := s.followed[author]; later {
			followed[author] = since
		}
	}
	s.followed = followed
	return s.sendSince(ctx, added, from)
}

func (s *Stream) since(author string) time.Time {
	if since, later := s.followed[author]; later {
		return since
	}
	return s.started
}

// SendNew sends what has been posted since the last call. Call it when the stream is Ready.
func (s *Stream) SendNew(ctx context.Context) error {
	posts, gap := s.Take()
	if gap {
		return s.sendSince(ctx, s.Topics(), slices.MinFunc(append(slices.Collect(maps.Values(s.followed)), s.started), time.Time.Compare))
	}
	authors := make([]string, len(posts))
	for i, p := range posts {
		authors[i] = p.author
	}
	screen, err := s.timelines.Accounts.Screen(ctx, s.reader, authors...)
	if err != nil {
		return err
	}
	var frames []live.Frame
	for _, p := range posts {
		if s.shows(screen, p.author) && !s.fromTables[p.key] && p.offset > s.fromPosts[p.author] {
			s.fromPosts[p.author], frames = p.offset, append(frames, p.frame)
		}
	}
	return live.Send(ctx, s.socket, s.reader, frames)
}

func (s *Stream) sendSince(ctx context.Context, authors []string, from time.Time) error {
	release, err := turnIfWide(ctx, s.timelines.replays, authors)
	if err != nil {
		return err
	}
	defer release()
	if authors, err = s.timelines.Accounts.Keep(ctx, s.reader, s.shows, authors); err != nil {
		return err
	}
	var page []Chirp
	since := Since(from)
	for entry, err := range s.timelines.merged(ctx, authors, since) {
		c := entry.Value
		sent := s.fromTables[chirpapi.Key(c.UserID, c.UUID)] || entry.Version <= s.fromPosts[c.UserID]
		if err == nil && !sent && !c.Timestamp.Before(s.since(c.UserID)) {
			if page = append(page, NewChirp(c)); len(page) == since.Limit {
				page, err = nil, s.send(ctx, page)
			}
		}
		if err != nil {
			return err
		}
	}
	return s.send(ctx, page)
}

func (s *Stream) send(ctx context.Context, chirps []Chirp) error {
	for i := 0; i < len(chirps) && s.fromTables != nil; i++ { // A history gets no posts, so it remembers nothing.
		s.fromTables[chirpapi.Key(chirps[i].UserID, chirps[i].UUID)] = true
	}
	if err := s.timelines.Fill(ctx, s.reader, chirps); err != nil {
		return err
	}
	return kit.SendEach(s.socket, chirps)
}
