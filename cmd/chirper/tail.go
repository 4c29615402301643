package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/jsonfile"
	"github.com/chirper/chirper/internal/problem"
)

// tail is one run of "chirper tail": a whole consumer, whose store is a file.
type tail struct {
	offsetsFile string
	noFollow    bool
	cursor      eventstore.Cursor
}

func tailCommand() *cobra.Command {
	var t tail
	cmd := &cobra.Command{
		Use:     "tail LOG",
		Short:   "Print a log's events as JSON lines",
		Example: "  chirper tail like\n  chirper tail chirp --offsets chirp.offsets --no-follow",
		Args:    takes("LOG"),
	}
	system := targetOf(cmd)
	cmd.Flags().StringVar(&t.offsetsFile, "offsets", "", "resume after the offsets in this file, and keep it current")
	cmd.Flags().BoolVar(&t.noFollow, "no-follow", false, "end when caught up")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := t.load(); err != nil {
			return err
		}
		source := eventstore.Dial(system.url, tidy(args[0]), system.token)
		read := t.follow
		if t.noFollow {
			read = t.catchUp
		}
		switch err := read(cmd.Context(), source); {
		case !t.noFollow && cmd.Context().Err() != nil:
			return nil // Ctrl-C is the normal way to end.
		case eventstore.LostHistory(err):
			return fmt.Errorf("%w: to read it from the beginning, run again without the old offsets", err)
		case problem.Is(err, problem.NotFound):
			return fmt.Errorf("there is no log %q: choose from %s", args[0], strings.Join(logNames, ", "))
		default:
			return system.unreachable(system.url, err)
		}
	}
	return cmd
}

// follow waits through any outage, but first makes sure that there is a gateway to wait for.
func (t *tail) follow(ctx context.Context, source eventstore.Source) error {
	if _, err := source.Heads(ctx); problem.Is(err, problem.Unavailable) {
		fmt.Fprintf(os.Stderr, "%v; waiting for it\n", err)
	} else if err != nil {
		return err
	}
	return eventstore.Subscribe(ctx, source, t.cursor, t.print)
}

// catchUp reads at least what the log holds when it is called.
func (t *tail) catchUp(ctx context.Context, source eventstore.Source) error {
	heads, err := source.Heads(ctx)
	if err != nil {
		return err
	}
	if t.cursor.Covers(heads) {
		return t.cursor.Check(ctx, source)
	}
	return eventstore.FollowTo(ctx, source, t.cursor, heads.Offsets, t.print)
}

// print stores the offsets after the events are out, so a crash may repeat some but loses none.
func (t *tail) print(events []eventstore.Event) error {
	out := bufio.NewWriter(os.Stdout)
	lines := json.NewEncoder(out)
	lines.SetEscapeHTML(false)
	for _, event := range events {
		if err := lines.Encode(event); err != nil {
			return err
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	t.cursor.Advance(events)
	return t.store()
}

func (t *tail) load() error {
	if t.offsetsFile == "" {
		return nil
	}
	content, err := os.ReadFile(t.offsetsFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--offsets: %w", err)
	}
	content = bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\ufeff")))
	if len(content) == 0 {
		t.cursor.Offsets = eventstore.Offsets{}
		return t.store() // A path that can't be written should fail before anything is printed.
	}
	if json.Unmarshal(content, &t.cursor) != nil || t.cursor.Offsets == nil {
		return fmt.Errorf("%s doesn't hold offsets that tail wrote: name another file, or delete it to read from the beginning", t.offsetsFile)
	}
	return nil
}

func (t *tail) store() error {
	if t.offsetsFile == "" {
		return nil
	}
	if err := jsonfile.Write(t.offsetsFile, t.cursor); err != nil {
		return fmt.Errorf("store the offsets in %s: %w", t.offsetsFile, err)
	}
	return nil
}
