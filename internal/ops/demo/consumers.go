package demo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/ops/probe"
	"github.com/chirper/chirper/internal/problem"
)

const (
	consumer = "chirp/like-counts"
	likes    = 5
)

// Resumed is the consumer's offsets before its service was killed, after the restart, and once it
// had caught up.
type Resumed struct {
	Consumer string             `json:"consumer"`
	Before   eventstore.Offsets `json:"before"`
	Restored eventstore.Offsets `json:"restored"`
	After    eventstore.Offsets `json:"after"`
	Missed   int64              `json:"missed"`
}

// resume pauses the consumer first, or it would have caught up before anyone could look.
func (s *story) resume(ctx context.Context) (err error) {
	waiting, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	user, err := probe.NewAccount("demo-kestrel", rand.Text()).Join(waiting, client.Client{URL: s.gateway.URL})
	if err != nil {
		return err
	}
	var chirps []string
	defer func() { err = errors.Join(err, deleteAll(ctx, user, chirps)) }()
	for i := range likes {
		id := uuid.NewString()
		chirps = append(chirps, "/api/chirps/"+user.ID+"/"+id)
		post := client.Fields{"uuid": id, "message": fmt.Sprintf("Demo chirp %d, to be liked while chirp is dead.", i+1)}
		if err := user.Retry(waiting, http.MethodPost, "/api/chirps/"+user.ID, post, nil); err != nil {
			return err
		}
	}

	s.Resumed.Consumer = consumer
	if err := s.whilePaused(ctx, func() error { return s.likeWithoutChirp(ctx, user, chirps) }); err != nil {
		return err
	}
	if err := s.awaitConsumers(ctx); err != nil {
		return err
	}
	after, err := s.awaitState(ctx, "running")
	if err != nil {
		return err
	}
	s.Resumed.After = after.Offsets
	s.say("  resume it        it reads on to  %s", after.Offsets)

	counted := 0
	for _, path := range chirps {
		var chirp struct{ Likes int }
		if err := get(ctx, user.Client, path, &chirp); err != nil {
			return err
		}
		counted += chirp.Likes
	}
	s.say("  read the chirps  chirp counts %d likes", counted)
	if counted != likes {
		s.recordBroken("chirp counts %d of the %d likes that it missed", counted, likes)
	}
	return nil
}

func (s *story) whilePaused(ctx context.Context, during func() error) error {
	err := command(ctx, s.gateway, http.MethodPost, "/api/operator/consumers/pause/"+consumer, nil)
	if err == nil {
		err = during()
	}
	return errors.Join(err, command(ctx, s.gateway, http.MethodPost, "/api/operator/consumers/resume/"+consumer, nil))
}

func (s *story) likeWithoutChirp(ctx context.Context, user client.User, chirps []string) error {
	before, err := s.awaitState(ctx, "paused")
	if err != nil {
		return err
	}
	s.say("  pause it         its offsets are %s", before.Offsets)
	if err := s.without(ctx, "chirp", func() error {
		for _, path := range chirps {
			if err := command(ctx, user.Client, http.MethodPut, path+"/likes/"+user.ID, nil); err != nil {
				return err
			}
		}
		s.say("  kill -9 chirp    like accepts %d likes meanwhile", likes)
		return nil
	}); err != nil {
		return err
	}

	restored, err := s.awaitState(ctx, "paused")
	if err != nil {
		return err
	}
	s.Resumed.Before, s.Resumed.Restored, s.Resumed.Missed = before.Offsets, restored.Offsets, restored.Lag
	s.say("  start chirp      its offsets are %s, from its store: %d events behind", restored.Offsets, restored.Lag)
	if !covers(restored.Offsets, before.Offsets) {
		s.recordBroken("%s went back from %s to %s", consumer, before.Offsets, restored.Offsets)
	}
	// Other users' likes may have been in the last batch when the pause came, but never ours.
	if restored.Lag < likes {
		s.recordBroken("%s is only %d events behind after %d likes, so it read on while paused", consumer, restored.Lag, likes)
	}
	return nil
}

func deleteAll(ctx context.Context, user client.User, chirps []string) error {
	for _, path := range chirps {
		if err := command(ctx, user.Client, http.MethodDelete, path, nil); err != nil && !problem.Is(err, problem.NotFound) {
			return err
		}
	}
	return nil
}

func (h admin) awaitState(ctx context.Context, state string) (status operator.Consumer, err error) {
	err = await(ctx, func(ctx context.Context) error {
		var all []operator.Consumer
		err := get(ctx, h.gateway, "/api/operator/consumers", &all)
		i := slices.IndexFunc(all, func(c operator.Consumer) bool { return c.Name == consumer && c.State == state && len(c.Heads) > 0 })
		if i < 0 {
			return errors.Join(err, fmt.Errorf(`%s isn't %s: see "chirper consumers"`, consumer, state))
		}
		status = all[i]
		return nil
	})
	return status, err
}

// awaitConsumers waits until each has reached the heads that it first showed. Under traffic, there
// may be no moment at which none lags.
func (h admin) awaitConsumers(ctx context.Context) error {
	goals := map[string]eventstore.Offsets{}
	return await(ctx, func(ctx context.Context) error {
		var all []operator.Consumer
		if err := get(ctx, h.gateway, "/api/operator/consumers", &all); err != nil {
			return err
		}
		var behind []string
		for _, c := range all {
			if len(goals[c.Name]) == 0 {
				goals[c.Name] = c.Heads
			}
			if len(c.Heads) == 0 || !covers(c.Offsets, goals[c.Name]) {
				behind = append(behind, c.Name)
			}
		}
		if behind != nil {
			return fmt.Errorf(`still behind: %s: see "chirper consumers"`, strings.Join(behind, ", "))
		}
		return nil
	})
}

func covers(offsets, goal eventstore.Offsets) bool {
	return eventstore.Cursor{Offsets: offsets}.Covers(eventstore.Cursor{Offsets: goal})
}
