package revocation

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/broadcast"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A Copy answers for tokens while [Copy.Run] keeps it current. A revocation is in the file before it is
// enforced, so a token that was refused once is refused after a crash too.
type Copy struct {
	mu   sync.RWMutex
	list *list

	version atomic.Int64
	changed broadcast.Signal

	writing   sync.Mutex // held by whoever changes the list, who may therefore read it without mu
	file      *file      // nil if there is none
	failing   bool
	following bool // the log is being read from the list's cursor, which nothing else may move
}

// Open returns the copy that a folder holds. With no folder, or one that can't be written, it is kept in memory.
func Open(folder string) *Copy {
	if folder == "" {
		return &Copy{list: newList()}
	}
	c := &Copy{list: readFolder(folder)}
	var err error
	if c.file, err = claimFile(folder); err == nil {
		err = c.file.rewrite(c.list)
	}
	c.report(err)
	return c
}

// Check returns why a session has ended, or "".
func (c *Copy) Check(s token.Session) friendapi.Reason {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.list.check(s)
}

// FriendTokenEnded reports whether a user's friend token has. Signing out leaves them alone, as they are of
// no use without a session.
func (c *Copy) FriendTokenEnded(user string, serial int64) bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	reason := c.list.reason(user, serial)
	return reason != "" && reason != friendapi.SignedOut
}

// Known reports whether the copy has ever been complete. Until then, a token that passes proves nothing.
func (c *Copy) Known() bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return !c.list.AsOf.IsZero()
}

// Version rises whenever the copy changes.
func (c *Copy) Version() int64 { return c.version.Load() }

// Await waits until the copy is known and has come as far as some offsets, or ctx ends.
func (c *Copy) Await(ctx context.Context, offsets eventstore.Offsets) {
	for ctx.Err() == nil {
		changed := c.changed.Next()
		if c.Known() && c.cursor().Covers(eventstore.Cursor{Offsets: offsets}) {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (c *Copy) cursor() eventstore.Cursor {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.list.Cursor
}

func (c *Copy) setFollowing(following bool) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.following = following
}

// merge adds another gateway's list.
func (c *Copy) merge(other *list) {
	c.rewrite(func(l *list) bool {
		if c.following {
			return l.endAll(other)
		}
		return l.merge(other)
	})
}

// extend stores only a stretch that says something. After a restart, the others are just read again.
func (c *Copy) extend(next *list) {
	c.writing.Lock()
	defer c.writing.Unlock()
	matters := len(next.Ended) > 0 || len(next.Accounts) > 0 || !next.AsOf.IsZero()
	if matters && c.file != nil && c.file.whole {
		c.report(c.file.append(next))
	}
	c.mu.Lock()
	c.list.extend(next)
	c.mu.Unlock()
	if matters {
		c.version.Add(1)
	}
	c.changed.Notify()
}

// rewrite lets change work on a clone of the list. If it reports that it did, the clone is stored and takes over.
func (c *Copy) rewrite(change func(*list) bool) {
	c.writing.Lock()
	defer c.writing.Unlock()
	clone := *c.list
	clone.Ended = maps.Clone(clone.Ended)
	for user, revocations := range clone.Ended {
		clone.Ended[user] = slices.Clone(revocations)
	}
	if !change(&clone) {
		return
	}
	if c.file != nil {
		c.report(c.file.rewrite(&clone))
	}
	c.mu.Lock()
	c.list = &clone
	c.mu.Unlock()
	c.version.Add(1)
	c.changed.Notify()
}

// report logs the start of trouble with the file. Revocations are enforced all the same.
func (c *Copy) report(err error) {
	if err != nil && !c.failing {
		slog.Warn("can't store the revocations, so a restart will need the friend service or another gateway", "error", err)
	}
	c.failing = err != nil
}
