package sim_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/sim"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/blob"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A buggyStore is a store with some of its methods replaced.
type buggyStore struct {
	eventstore.ErasingStore
	append  func(context.Context, eventstore.Slot, []byte) ([]byte, error)
	put     func(context.Context, eventstore.TableID, []eventstore.Row) error
	replace func(context.Context, eventstore.Slot, []byte, []byte) ([]byte, error)
}

// wrapStore returns the process's new store, and the sound one under it.
func wrapStore(p *sim.Parts) (*buggyStore, eventstore.ErasingStore) {
	sound := eventstore.Erasing(p.Store)
	buggy := &buggyStore{sound, sound.Append, sound.Put, sound.Replace}
	p.Store = buggy
	return buggy, sound
}

func (s *buggyStore) Append(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
	return s.append(ctx, slot, data)
}

func (s *buggyStore) Put(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
	return s.put(ctx, table, rows)
}

func (s *buggyStore) Replace(ctx context.Context, slot eventstore.Slot, old, data []byte) ([]byte, error) {
	return s.replace(ctx, slot, old, data)
}

// afterOpen lets a bug change a service before it runs.
func afterOpen(p *sim.Parts, change func(context.Context, *kit.Env, *kit.Service) error) {
	open := p.Open
	p.Open = func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
		service, err := open(ctx, env)
		if err != nil {
			return nil, err
		}
		if err = change(ctx, env, service); err != nil {
			service.Log.Close()
		}
		return service, err
	}
}

// offsetsFirst lets a projection go on, and so store its offset, while its rows are still to be written.
func offsetsFirst(p *sim.Parts) {
	buggy, sound := wrapStore(p)
	buggy.put = func(ctx context.Context, table eventstore.TableID, rows []eventstore.Row) error {
		if table.Name == "offsets" || table.Name == "entities" {
			return sound.Put(ctx, table, rows)
		}
		time.AfterFunc(300*time.Millisecond, func() { _ = sound.Put(context.Background(), table, rows) })
		return nil
	}
}

// failedMeansRefused says of a commit whose outcome is unknown that it was not stored.
func failedMeansRefused(p *sim.Parts) {
	buggy, sound := wrapStore(p)
	buggy.append = func(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
		held, err := sound.Append(ctx, slot, data)
		if err != nil && slot.Log == p.Service && slot.Partition >= 0 {
			err = errors.Join(err, eventstore.ErrUnwritable)
		}
		return held, err
	}
}

// failedMeansStored acknowledges a commit whose outcome is unknown.
func failedMeansStored(p *sim.Parts) {
	buggy, sound := wrapStore(p)
	buggy.append = func(ctx context.Context, slot eventstore.Slot, data []byte) ([]byte, error) {
		held, err := sound.Append(ctx, slot, data)
		if err != nil && slot.Log == p.Service {
			return data, nil
		}
		return held, err
	}
}

// dropRedactions says that a redaction is stored, and stores nothing.
func dropRedactions(p *sim.Parts) {
	buggy, _ := wrapStore(p)
	buggy.replace = func(_ context.Context, _ eventstore.Slot, _, data []byte) ([]byte, error) { return data, nil }
}

// missGaps has a consumer that connects again go on from the newest event that it gets, and not from its offset.
func missGaps(p *sim.Parts) {
	afterOpen(p, func(_ context.Context, _ *kit.Env, service *kit.Service) error {
		for _, consumer := range service.Consumers {
			consumer.Intercept(func(source eventstore.Source) eventstore.Source { return skipping{source} })
		}
		return nil
	})
}

type skipping struct{ eventstore.Source }

func (s skipping) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	resumes := len(from.Only) == 1 && from.Offsets[from.Only[0]] > 0
	return s.Source.Follow(ctx, from, func(events []eventstore.Event) error {
		if resumes {
			events, resumes = events[len(events)-1:], false
		}
		return receive(events)
	})
}

// fireAgain has a process that starts fire the last timer once more, without asking whether it is still due.
func fireAgain(p *sim.Parts) {
	afterOpen(p, func(ctx context.Context, env *kit.Env, service *kit.Service) error {
		last, found := lastPostedByTimer(ctx, service.Log)
		if !found {
			return nil
		}
		log, err := env.OpenLog(ctx)
		if err != nil {
			return err
		}
		defer log.Close()
		stateless := eventstore.Entity[bool]{Events: append(service.Log.EventTypes(), drafted{}), Apply: func(bool, eventstore.Payload) bool { return true }}
		_, _ = eventstore.Execute(ctx, eventstore.NewEntities(log, stateless), eventstore.Command{Key: chirpapi.Key(last.UserID, last.UUID)},
			func(bool) (bool, []eventstore.Payload, error) { return true, []eventstore.Payload{last}, nil })
		return nil
	})
}

// drafted stands in for the private event that a scheduled chirp begins with.
type drafted struct{}

func (drafted) EventType() string { return "ChirpDrafted" }

func lastPostedByTimer(ctx context.Context, log *eventstore.Log) (last chirpapi.ChirpPosted, found bool) {
	ctx, cancel := context.WithTimeout(ctx, 100*time.Millisecond) // It is simulated time.
	defer cancel()
	scheduled := map[string]bool{}
	_ = log.Follow(ctx, eventstore.Cursor{}, func(events []eventstore.Event) error {
		for _, e := range events {
			if scheduled[e.Key] = scheduled[e.Key] || e.Type == "ChirpScheduled"; scheduled[e.Key] && e.Type == "ChirpPosted" {
				found = json.Unmarshal(e.Data, &last) == nil
			}
		}
		return nil
	})
	return last, found
}

// forgetRevocations has a gateway that starts find its place in the log, and not what it had read up to there.
func forgetRevocations(p *sim.Parts) {
	files, _ := filepath.Glob(filepath.Join(p.Data, "revocations", "*.jsonl"))
	for _, file := range files {
		content, _ := os.ReadFile(file)
		_ = os.WriteFile(file, bytes.ReplaceAll(content, []byte(`"ended":`), []byte(`"forgotten":`)), 0o600)
	}
}

// privatePictures keeps the bytes where only this process finds them.
func privatePictures(p *sim.Parts) {
	folder, _ := os.MkdirTemp(p.Data, "")
	p.Blobs, _ = blob.Open(folder)
}
