package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/time/rate"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/internal/stores"
)

// direct is how a command reaches the stores with no service in between.
type direct struct {
	cmd   *cobra.Command
	data  *string
	store string
	nodes int
	media mediaFlags

	stores.Set
	closers []func()
}

// directOf gives a command the flags that name the stores, other than --data.
func directOf(cmd *cobra.Command, data *string) *direct {
	d := &direct{cmd: cmd, data: data}
	cmd.Flags().StringVar(&d.store, "store", "sqlite", "sqlite, cassandra (the local one in the data folder) or a cassandra:// URL")
	cmd.Flags().IntVar(&d.nodes, "cassandra-nodes", 0, "with --store cassandra: 1 or 3; 0 means what the data folder has, or 1")
	return d
}

// pictures are those in the place that --media names.
func (d *direct) pictures() (*pictures, error) {
	store, err := d.media.blobs(*d.data)
	return &pictures{store: store}, err
}

func dataFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("data", defaultData, "the data folder")
}

// check keeps a command from creating a local store beside the one that was meant.
func (d *direct) check() (present []string, err error) {
	if d.store, err = parseStore(d.store); err != nil {
		return nil, err
	}
	notes, err := stores.Notes(*d.data)
	if err != nil {
		return nil, err
	}
	files, _ := stores.At("sqlite", *d.data)
	if names, _ := files.Names(d.cmd.Context()); len(names) > 0 || slices.ContainsFunc(notes, files.Holds) {
		present = append(present, "sqlite")
	}
	if _, err := os.Stat(cassandraIn(*d.data)); err == nil {
		present = append(present, "cassandra")
	} else if len(present) == 0 && slices.ContainsFunc(notes, func(n stores.Note) bool { return n.Store != "" && !files.Holds(n) }) {
		present = append(present, "cassandra://…")
	}
	switch local := d.store == "sqlite" || d.store == "cassandra"; {
	case local && len(present) > 0 && !slices.Contains(present, d.store):
		return nil, fmt.Errorf("%s has no %s store: %s it with --store %s", *d.data, d.store, d.cmd.Name(), present[0])
	case len(present) > 1 && !d.cmd.Flag("store").Changed:
		return nil, fmt.Errorf("%s has two stores: choose one with --store sqlite or --store %s", *d.data, present[1])
	}
	return present, nil
}

// connect starts the local Cassandra, if that is the store and "chirper dev" doesn't run it. With alone, it
// fails while dev runs. Call close afterwards in any case.
func (d *direct) connect(ctx context.Context, alone bool) error {
	url, err := parseStore(d.store)
	if err != nil {
		return err
	}
	if err := checkCassandraNodes(url, d.nodes); err != nil {
		return err
	}
	unlock, err := lockData(*d.data)
	switch dev, _ := readDevURLs(*d.data); {
	case err == nil:
		d.closers = append(d.closers, unlock)
	case alone || !errors.Is(err, errInUse) || dev.Gateway == "" || url == "cassandra" && dev.Cassandra == "":
		return err
	case url == "cassandra":
		url = dev.Cassandra
	}
	if url == "cassandra" {
		progress := func(step string) { d.cmd.PrintErrln(step) }
		cluster, err := localcassandra.PrepareCluster(ctx, cassandraIn(*d.data), d.nodes, localcassandra.Options{}, progress)
		if err != nil {
			return err
		}
		if err := cluster.Launch(ctx, progress); err != nil {
			return err
		}
		url, d.closers = cluster.URL(), append(d.closers, cluster.Stop)
	}
	d.Set, err = stores.At(url, *d.data)
	return err
}

// open opens the stores of some services.
func (d *direct) open(ctx context.Context, names ...string) (map[string]eventstore.Store, error) {
	opened := map[string]eventstore.Store{}
	for _, name := range names {
		if err := stores.CheckName(name); err != nil {
			return nil, err
		}
		store, err := d.Open(ctx, name)
		if err != nil {
			return nil, err
		}
		opened[name], d.closers = store, append(d.closers, func() { _ = store.Close() })
	}
	return opened, nil
}

func (d *direct) close() {
	for _, closeOne := range slices.Backward(d.closers) {
		closeOne()
	}
}

// withProgress reports on standard error, because standard output may be the file.
func withProgress(cmd *cobra.Command, done string, transfer func(progress func(events int64)) error) error {
	var total int64
	now := rate.Sometimes{Interval: time.Second}
	now.Do(func() {}) // The first report comes after a second.
	err := transfer(func(events int64) {
		total = events
		now.Do(func() { cmd.PrintErrf("%d events so far\n", events) })
	})
	if err == nil {
		cmd.PrintErrf("%s %d events\n", done, total)
	}
	return err
}
