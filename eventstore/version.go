package eventstore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chirper/chirper/eventstore/internal/control"
	"github.com/chirper/chirper/eventstore/internal/storage"
)

// Version sets a projection's version, which is 0 at first. Change it when its handlers would write other
// rows, and the projection rebuilds itself while the old rows serve. A new table does that too.
func (c *Consumer) Version(version int) *Consumer {
	c.schema.Version = version
	return c
}

// CreateTables makes the tables, so that they can be queried. Run does it too.
func (c *Consumer) CreateTables(ctx context.Context) error {
	err := c.store.CreateTable(ctx, storage.OffsetsTable)
	if err == nil && len(c.schema.Tables) > 0 {
		err = c.recordSchema(ctx)
	}
	for i := 0; i < len(c.schema.Tables) && err == nil; i++ {
		err = c.store.CreateTable(ctx, c.schema.Tables[i])
	}
	return err
}

// recordSchema gives the control log its first schema. If the consumer has run without recording one, it
// was at version 0, with those of its tables that exist.
func (c *Consumer) recordSchema(ctx context.Context) error {
	state, err := c.control.Read(ctx)
	if err != nil || state.Schema != nil {
		return err
	}
	schema := c.schema
	if stored, err := c.stored(ctx, state.Newest); err != nil {
		return err
	} else if len(stored.Offsets) > 0 {
		schema = control.Schema{Tables: slices.DeleteFunc(slices.Clone(schema.Tables), func(name string) bool {
			_, err := c.store.Get(ctx, TableID{Name: name}, []string{"any"}, []string{""})
			return err != nil
		})}
	}
	err = c.control.Append(ctx, func(s controlState) (controlCommand, bool) {
		return controlCommand{Kind: "schema", Schema: &schema}, s.Schema == nil
	})
	if errors.Is(err, ErrOutcomeUnknown) {
		return fmt.Errorf("%w: %w", ErrUnavailable, err) // It is safe to try again.
	}
	return err
}

// declareSchema starts a rebuild if the tables come from another version, or one of them is new. It also
// records a table that is gone, so that it counts as new if it comes back.
func (c *Consumer) declareSchema(ctx context.Context) error {
	if err := c.CreateTables(ctx); err != nil {
		return err
	}
	return c.control.Append(ctx, func(s controlState) (controlCommand, bool) {
		if !s.Schema.Covers(&c.schema) && len(c.schema.Tables) > 0 {
			return controlCommand{Kind: "upgrade", Generation: s.Newest + 1, Schema: &c.schema}, true
		}
		return controlCommand{Kind: "schema", Schema: &c.schema}, !c.schema.Covers(s.Schema)
	})
}

// writable returns the generations that this process may write. During a rolling upgrade every instance
// keeps the old one current, and only those with the right code fill the new one.
func (c *Consumer) writable(s controlState) (generations []int) {
	if s.Rebuilding() && !s.Paused && !s.IsLost(s.Serving) {
		generations = append(generations, s.Serving)
	}
	if c.schema.Covers(s.Schema) && !s.Paused {
		generations = append(generations, s.Newest)
	}
	return generations
}
