package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/stores"
)

func restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore FILE [SERVICE…]",
		Short: "Put the logs of an export in place of those that services have now",
		Long: `Put the logs of an export in place of those that services have now: all in the file, or those named.

Stop those services first. The others may go on, and rebuild what they derived from the lost events. Nothing
is changed until the whole file has been checked. The old SQLite files move to the folder "replaced" in the
data folder. On Cassandra, the tables are truncated.`,
		Example: "  chirper stop like\n  chirper restore backup.jsonl like\n  chirper start like",
		Args:    func(cmd *cobra.Command, args []string) error { return takes("FILE")(cmd, args[:min(1, len(args))]) },
	}
	d := directOf(cmd, dataFlag(cmd))
	d.media.addLocationFlag(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		pictures, err := d.pictures()
		if err != nil {
			return err
		}
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		names, err := chooseLogs(ctx, file, args[1:])
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return fmt.Errorf("%s is read twice, so it can't be a pipe: %w", args[0], err)
		}
		defer d.close()
		opened, err := d.takeOver(ctx, names, true)
		if err != nil {
			return err
		}
		return withProgress(cmd, "restored", func(progress func(int64)) error {
			err := eventstore.ImportSome(ctx, file, func([]string) (map[string]eventstore.Store, error) { return pictures.in(opened), nil }, progress)
			for i := 0; i < len(names) && err == nil; i++ {
				err = d.adopt(ctx, eventstore.LogConfig{Name: names[i]}, opened[names[i]])
			}
			return err
		})
	}
	return cmd
}

// chooseLogs checks a whole export, and returns the logs that were named, or else all.
func chooseLogs(ctx context.Context, file io.Reader, named []string) (chosen []string, _ error) {
	var all []string
	err := eventstore.ImportSome(ctx, file, func(logs []string) (map[string]eventstore.Store, error) { all = logs; return nil, nil }, nil)
	if err != nil || len(named) == 0 {
		return all, err
	}
	for _, name := range named {
		if chosen = append(chosen, tidy(name)); !slices.Contains(all, tidy(name)) {
			return nil, fmt.Errorf("it has no log %.60q: choose from %s", name, strings.Join(all, ", "))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(chosen))), nil
}

func replaceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replace SERVICE",
		Short: "Let a service go on with another log than it has had, or with an empty one",
		Long: `Let a service go on with another log than it has had: the one that its store holds now, or an empty one.

Stop the service first. The others rebuild what they derived from the old log. With an empty friend log,
anyone can sign up under an old user's id, and so take over that user's chirps.`,
		Example: "  chirper replace like --empty",
		Args:    takes("SERVICE"),
	}
	d := directOf(cmd, dataFlag(cmd))
	empty := cmd.Flags().Bool("empty", false, "set aside whatever the store holds, and start a new log")
	partitions := cmd.Flags().Int("partitions", 0, "of a new log (default as many as the last one had)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, name := cmd.Context(), tidy(args[0])
		notes, err := stores.Notes(*d.data)
		if err != nil {
			return err
		}
		if *empty && !slices.Contains(logNames, name) && !slices.ContainsFunc(notes, func(n stores.Note) bool { return n.Service == name }) {
			return fmt.Errorf("%s knows of no log %.60q: check the name and --data", *d.data, name)
		}
		if *partitions < 0 || *partitions > eventstore.MaxPartitions {
			return fmt.Errorf("--partitions must be from 1 to %d, not %d", eventstore.MaxPartitions, *partitions)
		}
		defer d.close()
		opened, err := d.takeOver(ctx, []string{name}, *empty)
		if err != nil {
			return d.Explain(name, err)
		}
		if i := slices.IndexFunc(notes, func(n stores.Note) bool { return n.Service == name && d.Holds(n) }); i >= 0 && *empty && *partitions == 0 {
			*partitions = notes[i].Partitions
		}
		if log, err := eventstore.FindLog(ctx, opened[name], name); err == nil && log.Epoch == "" && !*empty {
			return errors.New(d.Describe(name) + " has no log: add --empty to start a new one")
		}
		if err := d.adopt(ctx, eventstore.LogConfig{Name: name, Partitions: *partitions}, opened[name]); err != nil {
			return d.Explain(name, err)
		}
		cmd.PrintErrf("%s now has the log in %s\n", name, d.Describe(name))
		return nil
	}
	return cmd
}

// takeOver opens the stores of services that are stopped, and keeps them from starting until close.
func (d *direct) takeOver(ctx context.Context, names []string, empty bool) (map[string]eventstore.Store, error) {
	if _, err := d.check(); err != nil {
		return nil, err
	}
	if err := d.connect(ctx, false); err != nil {
		return nil, err
	}
	if err := d.checkStopped(ctx, names); err != nil {
		return nil, err
	}
	for _, name := range names {
		release, err := d.Lock(name)
		if err != nil {
			return nil, err
		}
		d.closers = append(d.closers, release)
	}
	for i := 0; i < len(names) && empty; i++ {
		if where, err := d.SetAside(ctx, names[i]); err != nil {
			return nil, err
		} else if where != "" {
			d.cmd.PrintErrf("what %s had is now in %s\n", names[i], where)
		}
	}
	return d.open(ctx, names...)
}

// checkStopped asks the gateway of a "chirper dev", since a program that doesn't use package run holds no lock.
func (d *direct) checkStopped(ctx context.Context, names []string) error {
	var system operator.System
	if dev := (target{data: *d.data}); dev.findByData() == nil {
		_ = dev.call(ctx, http.MethodGet, dev.url, "/api/operator/system", &system) // If it is away, there is nobody to ask.
	}
	for _, service := range system.Services {
		if slices.Contains(names, service.Name) && len(service.Instances) > 0 {
			return stores.Running(service.Name)
		}
	}
	return nil
}

// adopt makes the service and the gateways accept a log, even if they knew another.
func (d *direct) adopt(ctx context.Context, config eventstore.LogConfig, store eventstore.Store) error {
	if _, err := eventstore.AdoptLog(ctx, store, config); err != nil {
		return err
	}
	return d.Remember(ctx, config.Name, store)
}
