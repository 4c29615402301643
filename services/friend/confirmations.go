package friend

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// hearParticipants brings the saga each participant's answers: by a reactor on its log, or from its
// heartbeats if it has no log. Participants come and go, so these reactors are not among the service's
// consumers, and every instance runs them.
func (s *service) hearParticipants(ctx context.Context, own eventstore.Source) {
	var reactors sync.WaitGroup
	defer reactors.Wait()
	var started []string
	for ctx.Err() == nil {
		running, changed := erasure.Running(s.env)
		_ = kit.Retry(ctx, func(func()) error {
			all, err := s.roster.names(ctx)
			if err != nil {
				return err
			}
			for _, name := range without(withLogs(all), started) {
				if log := s.logOf(name, own); log != nil {
					reactors.Go(func() { s.newListener(log).Run(ctx, nil) })
				}
				started = append(started, name)
			}
			return s.hearHeartbeats(ctx, running)
		})
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// logOf is nil for another's log while the service runs by itself, outside any system.
func (s *service) logOf(participant string, own eventstore.Source) eventstore.Source {
	switch {
	case participant == own.Name():
		return own
	case s.env.Notices == nil:
		return nil
	}
	return s.env.Stream(participant)
}

// newListener passes over nearly all of a log, so it lingers, and does that in few batches.
func (s *service) newListener(log eventstore.Source) *eventstore.Consumer {
	c := eventstore.NewReactor(s.env.Store, "erased-by-"+log.Name(), log).Idempotent().Linger(250 * time.Millisecond)
	eventstore.On(c, func(ctx context.Context, _ *eventstore.Batch, e friendapi.DataErased) error {
		return s.hear(ctx, log.Name(), e)
	})
	return c
}

// hearHeartbeats asks first whether an answer is news, since a heartbeat repeats it until it has been heard.
func (s *service) hearHeartbeats(ctx context.Context, running map[string][]friendapi.DataErased) error {
	for name, answers := range running {
		for _, answer := range answers {
			news, err := eventstore.Read(ctx, s.users, answer.UserID, func(u user) bool { return u.awaits(name, answer) })
			if news {
				err = s.hear(ctx, name, answer)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// hear decides again if the roster has changed meanwhile, or the saga might go on waiting for a
// participant that was retired just then.
func (s *service) hear(ctx context.Context, participant string, answer friendapi.DataErased) error {
	for decidedWith := []string(nil); ; {
		all, err := s.roster.names(ctx)
		if err != nil || slices.Equal(all, decidedWith) {
			return err
		}
		if _, err := eventstore.Execute(ctx, s.users, eventstore.Command{Key: answer.UserID}, confirm(participant, answer, all, kit.Now())); err != nil {
			return err
		}
		decidedWith = all
	}
}

// proceedAll lets every saga that is under way look at the roster again.
func (s *service) proceedAll(ctx context.Context) error {
	all, err := s.roster.names(ctx)
	if err == nil {
		err = s.erasures.projection.CatchUp(ctx)
	}
	if err != nil {
		return err
	}
	return erasure.Each(ctx, s.erasures.table, string(friendapi.Erasing), func(ctx context.Context, row eventstore.Entry[bool]) error {
		_, err := eventstore.Execute(ctx, s.users, eventstore.Command{Key: row.Sort}, proceed(all, kit.Now()))
		return err
	})
}
