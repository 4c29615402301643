package main

import (
	"context"
	"errors"

	"github.com/chirper/chirper/internal/token"
)

// serveConsole runs the console inside "chirper dev", so that it outlives every other process.
func (d *dev) serveConsole(context.Context) (stop func(), err error) { return func() {}, nil }

// runConsole is "chirper serve console".
func (s *serve) runConsole(context.Context, *token.Keys) error { return errors.ErrUnsupported }
