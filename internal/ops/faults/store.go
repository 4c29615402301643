package faults

import (
	"fmt"
	"math/rand/v2"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/settings"
)

var errOnPurpose = fmt.Errorf(`the store is %w on purpose: see "chirper set"`, eventstore.ErrUnavailable)

// Arm lets store calls fail from now on. Opening a log takes dozens, and all must succeed, so a service
// could never start under a fault that held from the first.
func (f *Faults) Arm() { f.armed.Store(true) }

// StoreCall fails a share of calls. Half of those are made all the same, as when a response is lost.
func (f *Faults) StoreCall(_ string, call func() error) error {
	share, dice := settings.Share(f.Settings.Of(f.Service, settings.FailStore)), rand.Float64()
	if dice >= share || !f.armed.Load() {
		return call()
	}
	if dice < share/2 {
		_ = call()
	}
	return errOnPurpose
}
