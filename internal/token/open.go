package token

import (
	"bytes"
	"log/slog"
	"slices"
	"time"
)

// ReadInterval is how long a process may take to notice that its secrets have changed.
const ReadInterval = 250 * time.Millisecond

// Open returns the keys of the secret in a file, and of those that rotations add to it.
func Open(path string) (*Keys, error) {
	entries, common, err := readRing(path)
	if err != nil {
		return nil, err
	}
	k := &Keys{path: path}
	k.ring.Store(newRing(entries, common))
	k.readAt.Store(new(time.Now()))
	return k, nil
}

// OpenOrCreate is Open, but creates the secret as [LoadSecret] does.
func OpenOrCreate(path string) (*Keys, error) {
	if _, err := LoadSecret(path); err != nil {
		return nil, err
	}
	return Open(path)
}

// Version returns a value that is another one whenever the secrets have changed.
func (k *Keys) Version() any { return k.current() }

// current reads the files again if that is due. While they can't be read, as in the middle of a copy, the
// keys stay as they are.
func (k *Keys) current() *ring {
	due := func() bool { return k.path != "" && time.Since(*k.readAt.Load()) >= ReadInterval }
	if !due() {
		return k.ring.Load()
	}
	k.reading.Lock()
	defer k.reading.Unlock()
	if began := time.Now(); due() {
		entries, common, err := readRing(k.path)
		if err != nil && !k.unreadable {
			slog.Error("can't read the secrets again, so a rotation would not take effect here", "error", err)
		} else if err == nil && !k.ring.Load().has(entries, common) {
			k.ring.Store(newRing(entries, common))
		}
		k.unreadable = err != nil
		k.readAt.Store(&began)
	}
	return k.ring.Load()
}

func (r *ring) has(entries []entry, common int) bool {
	return slices.EqualFunc(entries, r.entries, entry.equal) && bytes.Equal(entries[common].Secret, r.common)
}
