package simtest

import "github.com/chirper/chirper/internal/sim"

// ConfigOf is for a test that expects a run to fail.
func ConfigOf(s Service, seed uint64) sim.Config { return s.configOf(seed) }
