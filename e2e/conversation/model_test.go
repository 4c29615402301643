package conversation_test

import (
	"cmp"
	"fmt"
	"slices"
)

type pair struct{ user, other string }

// A model keeps all that happened, and works each answer out afresh. Its clock counts the steps.
type model struct {
	now                    int
	chirps                 []*modelChirp // oldest first
	follows, blocks, mutes map[pair]bool
	hidden                 map[string]bool
}

type modelChirp struct {
	Ref
	message  string
	postedAt int
	parent   *modelChirp
	deleted  bool
	reposts  []modelRepost // each user's latest, oldest first
}

type modelRepost struct {
	user        string
	from, until int // until is 0 while it stands
}

func (m *model) blocked(a, b string) bool { return m.blocks[pair{a, b}] || m.blocks[pair{b, a}] }

func (m *model) sees(reader, user string) bool { return !m.hidden[user] && !m.blocked(reader, user) }

func (m *model) hears(reader, user string) bool {
	return m.sees(reader, user) && !m.mutes[pair{reader, user}]
}

func (m *model) inFeedOf(reader, user string) bool {
	return (reader == user || m.follows[pair{reader, user}]) && m.hears(reader, user)
}

func (c *modelChirp) reposters() (users []string) {
	for _, r := range c.reposts {
		if r.until == 0 {
			users = append(users, r.user)
		}
	}
	return users
}

func (c *modelChirp) repost(user string, now int) {
	if !slices.Contains(c.reposters(), user) {
		c.reposts = slices.DeleteFunc(c.reposts, func(r modelRepost) bool { return r.user == user })
		c.reposts = append(c.reposts, modelRepost{user: user, from: now})
	}
}

func (c *modelChirp) unrepost(user string, now int) {
	for i, r := range c.reposts {
		if r.user == user && r.until == 0 {
			c.reposts[i].until = now
		}
	}
}

func (m *model) erase(user string) {
	m.hidden[user] = true
	for _, c := range m.chirps {
		c.deleted = c.deleted || c.UserID == user
		c.unrepost(user, m.now)
	}
}

// those returns the chirps that are not deleted and pass a test, oldest first.
func (m *model) those(test func(*modelChirp) bool) []*modelChirp {
	return slices.DeleteFunc(slices.Clone(m.chirps), func(c *modelChirp) bool { return c.deleted || !test(c) })
}

// show returns a chirp as a thread shows it to a reader.
func (m *model) show(reader string, c *modelChirp) Chirp {
	shown := Chirp{Ref: c.Ref, Replies: len(m.those(func(reply *modelChirp) bool { return reply.parent == c }))}
	if c.parent != nil {
		shown.ReplyTo = &c.parent.Ref
	}
	switch {
	case c.deleted:
		shown.Gone = "deleted"
	case m.hidden[c.UserID]:
		shown.Gone = "hidden"
	case m.blocked(reader, c.UserID):
		shown.Gone = "blocked"
	default:
		shown.Message, shown.Reposts, shown.Reposted = c.message, len(c.reposters()), slices.Contains(c.reposters(), reader)
		for above := c.parent; above != nil; above = above.parent {
			shown.Root = &above.Ref
		}
	}
	return shown
}

func (m *model) list(reader string, test func(*modelChirp) bool) (list []Chirp) {
	for _, c := range m.those(test) {
		list = append(list, m.show(reader, c))
	}
	return list
}

func (m *model) replies(reader string, parent *modelChirp) []Chirp {
	return m.list(reader, func(c *modelChirp) bool { return c.parent == parent && m.sees(reader, c.UserID) })
}

// thread is a chirp and all that it answers, from the root down.
func (m *model) thread(reader string, c *modelChirp) []Chirp {
	if c == nil {
		return nil
	}
	return append(m.thread(reader, c.parent), m.show(reader, c))
}

func (m *model) profile(reader, author string) []Chirp {
	list := m.list(reader, func(c *modelChirp) bool { return c.UserID == author && m.sees(reader, author) })
	slices.Reverse(list)
	return list
}

func (m *model) feed(reader string, withReposts bool) (feed []Chirp) {
	since := map[Ref]int{}
	for _, c := range m.those(func(c *modelChirp) bool { return m.hears(reader, c.UserID) }) {
		shown := m.show(reader, c)
		if withReposts {
			shown.RepostedBy = slices.DeleteFunc(c.reposters(), func(user string) bool { return !m.inFeedOf(reader, user) })
		}
		if m.inFeedOf(reader, c.UserID) {
			feed, since[c.Ref] = append(feed, shown), c.postedAt
		} else if len(shown.RepostedBy) > 0 {
			feed, since[c.Ref] = append(feed, shown), m.repostedSince(reader, c)
		}
	}
	slices.SortFunc(feed, func(a, b Chirp) int { return cmp.Compare(since[b.Ref], since[a.Ref]) })
	return feed
}

// repostedSince goes back step by step, for as long as someone in the reader's feed had the chirp reposted.
func (m *model) repostedSince(reader string, c *modelChirp) int {
	for step := m.now; ; step-- {
		if !slices.ContainsFunc(c.reposts, func(r modelRepost) bool {
			return m.inFeedOf(reader, r.user) && r.from <= step && (r.until == 0 || step < r.until)
		}) {
			return step + 1
		}
	}
}

// lines has a line for each chirp, with all that the model knows of.
func lines(chirps []Chirp) (list []string) {
	for _, c := range chirps {
		list = append(list, fmt.Sprintf("\n%s %q%s, answers %v in %v, %d replies, %d reposts, mine %t, by %v",
			c.UserID, c.Message, c.Gone, c.ReplyTo, c.Root, c.Replies, c.Reposts, c.Reposted, c.RepostedBy))
	}
	return list
}
