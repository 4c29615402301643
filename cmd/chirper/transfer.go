package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/time/rate"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/kit/run"
)

type stores = map[string]eventstore.Store

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write all logs to standard output, password hashes included",
		Example: "  chirper export > backup.jsonl",
	}
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		store := cmd.Flag("store")
		return checkExport(cmd.Flag("data").Value.String(), tidy(store.Value.String()), store.Changed)
	}
	return transferCommand(cmd, "exported", func(ctx context.Context, all stores, progress func(int64)) error {
		return eventstore.Export(ctx, cmd.OutOrStdout(), all, progress)
	})
}

// checkExport comes before a local store is opened, which would create it.
func checkExport(data, store string, chosen bool) error {
	var present []string
	for kind, path := range map[string]string{"sqlite": sqliteIn(data, logNames[0]), "cassandra": cassandraIn(data)} {
		if _, err := os.Stat(path); err == nil {
			present = append(present, kind)
		}
	}
	switch {
	case store != "sqlite" && store != "cassandra":
		return nil
	case len(present) == 0:
		return fmt.Errorf("there is nothing to export in %s: name the data folder with --data", data)
	case !slices.Contains(present, store):
		return fmt.Errorf("%s has no %s store: export it with --store %s", data, store, present[0])
	case len(present) > 1 && !chosen:
		return fmt.Errorf("%s has two stores: choose one with --store sqlite or --store cassandra", data)
	}
	return nil
}

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import",
		Short:   "Read an export from standard input into an empty store",
		Example: "  chirper import --data moved --store cassandra < backup.jsonl",
	}
	return transferCommand(cmd, "imported", func(ctx context.Context, all stores, progress func(int64)) error {
		// Nothing interrupts a read of standard input, but Ctrl-C can close this pipe.
		file, feed := io.Pipe()
		go func() {
			_, err := io.Copy(feed, cmd.InOrStdin())
			_ = feed.CloseWithError(err)
		}()
		defer context.AfterFunc(ctx, func() { _ = feed.CloseWithError(ctx.Err()) })()
		return eventstore.Import(ctx, file, all, progress)
	})
}

// transferCommand reports on standard error, because standard output may be the file.
func transferCommand(cmd *cobra.Command, done string, transfer func(context.Context, stores, func(events int64)) error) *cobra.Command {
	data := cmd.Flags().String("data", defaultData, "the data folder, with no system running in it")
	store := cmd.Flags().String("store", "sqlite", "sqlite, cassandra (the local one in the data folder) or a cassandra:// URL")
	nodes := cmd.Flags().Int("cassandra-nodes", 0, "with --store cassandra: 1 or 3; 0 means what the data folder has, or 1")
	cmd.Args = takes()
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return withStores(cmd.Context(), *store, *data, *nodes, cmd.ErrOrStderr(), func(all stores) error {
			var total int64
			now := rate.Sometimes{Interval: time.Second}
			now.Do(func() {}) // The first report comes after a second.
			err := transfer(cmd.Context(), all, func(events int64) {
				total = events
				now.Do(func() { cmd.PrintErrf("%d events so far\n", events) })
			})
			if err == nil {
				cmd.PrintErrf("%s %d events\n", done, total)
			}
			return err
		})
	}
	return cmd
}

// withStores opens every service's store while no system is running.
func withStores(ctx context.Context, flag, data string, nodes int, report io.Writer, use func(stores) error) error {
	store, err := parseStore(flag)
	if err != nil {
		return err
	}
	if err := checkCassandraNodes(store, nodes); err != nil {
		return err
	}
	unlock, err := lockData(data)
	if err != nil {
		return err
	}
	defer unlock()
	if store == "cassandra" {
		progress := func(step string) { _, _ = fmt.Fprintln(report, step) }
		cluster, err := localcassandra.PrepareCluster(ctx, cassandraIn(data), nodes, localcassandra.Options{}, progress)
		if err != nil {
			return err
		}
		if err := cluster.Launch(ctx, progress); err != nil {
			return err
		}
		defer cluster.Stop()
		store = cluster.URL()
	}
	all := stores{}
	for _, name := range logNames {
		if all[name], err = run.OpenStore(ctx, store, data, name); err != nil {
			return err
		}
		defer all[name].Close()
	}
	return use(all)
}
