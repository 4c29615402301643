package stores

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/chirper/chirper/eventstore"
)

// OpenKnown is Open for a service that is starting. It fails unless the store has the log that the service
// had before, or one that an operator has chosen since.
func (s Set) OpenKnown(ctx context.Context, name string) (eventstore.Store, error) {
	known, err := readNote(notePath(s.data, name, s.place()))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(s.file(name)); s.cluster == nil && known.Epoch != "" && errors.Is(err, fs.ErrNotExist) {
		return nil, s.lost(name, "is missing, and this system has had a log there")
	}
	store, err := s.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	switch found, err := eventstore.FindLog(ctx, store, name); {
	case err != nil:
		return nil, errors.Join(err, store.Close())
	case known.Epoch == "" || found.Epoch == known.Epoch || found.Adopted > known.Adopted:
		return store, nil
	case found.Epoch == "":
		return nil, errors.Join(s.lost(name, "has no log, and this system has had one there"), store.Close())
	}
	_ = store.Close()
	return nil, fmt.Errorf(`%s has another log than %s has had: put the right one back, or keep this one with "chirper replace %[2]s"`, s.Describe(name), name)
}

// Explain makes an error of a damaged store final, and adds the remedy. It leaves any other as it is.
func (s Set) Explain(name string, err error) error {
	if errors.Is(err, eventstore.ErrDamaged) {
		return s.lost(name, "is damaged ("+err.Error()+")")
	}
	return err
}

func (s Set) lost(name, how string) error {
	return fmt.Errorf(`%s %s: bring it back with "chirper restore BACKUP %s", or give up its data with "chirper replace %[3]s --empty"`,
		s.Describe(name), how, name)
}

// Use keeps [Set.Lock] from succeeding until release is called or the process ends, and waits while it is held.
func (s Set) Use(ctx context.Context, name string) (release func(), err error) {
	lock, err := s.lockOf(name)
	if err == nil {
		_, err = lock.TryRLockContext(ctx, 100*time.Millisecond)
	}
	return func() { _ = lock.Unlock() }, err
}

// Lock is for changing a store as a whole. It fails while an instance runs on this data folder.
func (s Set) Lock(name string) (release func(), err error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	lock, err := s.lockOf(name)
	if err != nil {
		return nil, err
	}
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, Running(name)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Running is the error for a service whose store can't be changed just now.
func Running(name string) error {
	return fmt.Errorf(`the %s service is running: stop all its instances first, as "chirper stop %[1]s" does`, name)
}

func (s Set) lockOf(name string) (*flock.Flock, error) {
	return flock.New(filepath.Join(notesIn(s.data), name+".lock")), os.MkdirAll(notesIn(s.data), 0o700)
}
