package gateway

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/token"
)

// signedInSockets are the open sockets that have a session: each *upstreamSocket, with its signIn.
type signedInSockets struct{ sync.Map }

// openSocket returns the service's side of a socket, which is closed if its session ends before ctx does.
func (p *proxiedRequest) openSocket(ctx context.Context, service io.ReadWriteCloser) *upstreamSocket {
	socket := newUpstreamSocket(service)
	if p.signIn.signed != "" {
		p.revocations.sockets.Store(socket, p.signIn)
		context.AfterFunc(ctx, func() { p.revocations.sockets.Delete(socket) })
		p.recheck(socket, p.signIn, true) // It may have ended during the handshake.
	}
	return socket
}

// sweepSockets looks at them all whenever the revocations or the keys have changed, but only so often.
func (g *gateway) sweepSockets(ctx context.Context) {
	revocations, keys := g.revocations.Version(), g.Keys.Version()
	for retry.Pause(ctx, token.ReadInterval) {
		newRevocations, newKeys := g.revocations.Version(), g.Keys.Version()
		if newRevocations != revocations || newKeys != keys {
			for socket, s := range g.revocations.sockets.Range {
				g.recheck(socket.(*upstreamSocket), s.(signIn), newKeys != keys)
			}
		}
		revocations, keys = newRevocations, newKeys
	}
}

func (g *gateway) recheck(socket *upstreamSocket, s signIn, itsKeyToo bool) {
	if reason := g.revocations.Check(s.Session); g.revocations.InDoubt(s.Session, reason) {
		go g.resolveDoubt(socket, s)
	} else if reason != "" {
		socket.refuse("unauthorized: " + string(reason))
	} else if itsKeyToo {
		if _, err := g.Keys.CheckSession(s.signed); errors.Is(err, token.ErrForged) {
			socket.refuse("unauthorized: key_revoked")
		}
	}
}

// resolveDoubt may take two seconds, which must not hold up a sweep.
func (g *gateway) resolveDoubt(socket *upstreamSocket, s signIn) {
	if reason, err := g.whyEnded(context.Background(), s.Session); err != nil {
		_ = socket.Close() // The client connects again, and is not told that its session has ended.
	} else if reason != "" {
		socket.refuse("unauthorized: " + string(reason))
	}
}
