// Package settings holds what an operator can change while the system runs.
//
// Each process has a copy, in which the latest change of each key wins. Copies ride on the locator's
// heartbeats in both directions, so a change reaches every process, whichever was down at the time.
package settings

import (
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/broadcast"
)

// A Change is a key's value. A default is a change like any other, so that it wins over what it undoes.
type Change struct {
	Value   string `json:"value"`
	Version int64  `json:"version"`
}

// Changes has the latest of each key. It is never modified.
type Changes map[string]Change

// Has reports whether a change, or a later one of its key, is among these.
func (c Changes) Has(key string, change Change) bool {
	own := c[key]
	return own.Version > change.Version || own.Version == change.Version && own.Value >= change.Value
}

// Settings are one copy. The zero value has the defaults.
type Settings struct {
	mu      sync.RWMutex
	changes Changes
	changed broadcast.Signal
}

// Process is this process's copy.
var Process Settings

// Reset puts back the defaults, between two simulations. Nothing may be using the settings.
func (s *Settings) Reset() { *s = Settings{} }

// Changes returns all that has been set.
func (s *Settings) Changes() Changes {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.changes
}

// Changed returns a channel that the next change closes.
func (s *Settings) Changed() <-chan struct{} { return s.changed.Next() }

// Merge takes what is newer in another copy.
func (s *Settings) Merge(other Changes) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, change := range other {
		if !s.changes.Has(key, change) {
			merged := Changes{}
			maps.Copy(merged, s.changes)
			merged[key], s.changes = change, merged
			s.changed.Notify()
		}
	}
}

// Set changes a key to a value, both as [Parse] returns them. The version outranks all before it, even
// if the clock has gone back.
func (s *Settings) Set(key, value string) Change {
	change := Change{value, time.Now().UnixMicro()}
	for _, earlier := range s.Changes() {
		change.Version = max(change.Version, earlier.Version+1)
	}
	s.Merge(Changes{key: change})
	return change
}

// Values returns the keys that make a difference.
func (s *Settings) Values() map[string]string {
	values := map[string]string{}
	for _, kind := range Kinds {
		common := s.Of("", kind)
		if common != kind.Default {
			values[kind.Name] = common
		}
		for key := range s.Changes() {
			if service, named := strings.CutSuffix(key, "."+kind.Name); named && s.Of(service, kind) != common {
				values[key] = s.Of(service, kind)
			}
		}
	}
	return values
}

// Of returns a kind's value for a service: that of SERVICE.KIND or of KIND, whichever was set last.
func (s *Settings) Of(service string, kind Kind) string {
	changes := s.Changes()
	latest := changes[kind.Name]
	if own := changes[service+"."+kind.Name]; own.Version > latest.Version {
		latest = own
	}
	if latest.Version == 0 {
		return kind.Default
	}
	return latest.Value
}
