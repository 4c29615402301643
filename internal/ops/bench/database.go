package bench

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gocql/gocql"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/eventstore/sqlite"
	"github.com/chirper/chirper/internal/ops/localcassandra"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

// A database is where all of a benchmark's stores are, the baselines' included.
type database struct {
	about, dir string
	url        string // empty for SQLite
	local      *localcassandra.Cluster
	places     int
	closers    []func()
}

func openDatabase(ctx context.Context, store string, say func(string)) (d *database, err error) {
	d = &database{about: "SQLite"}
	if d.dir, err = os.MkdirTemp("", "chirper-bench"); err != nil {
		return nil, err
	}
	d.closers = append(d.closers, func() { _ = os.RemoveAll(d.dir) })
	switch store {
	case "sqlite":
	case "cassandra":
		if d.local, err = localcassandra.PrepareCluster(ctx, filepath.Join(d.dir, "cassandra"), 1, localcassandra.Options{}, say); err == nil {
			err = d.local.Launch(ctx, say)
		}
		if err == nil {
			d.about, d.url, d.closers = "a local Cassandra node", d.local.URL(), append(d.closers, d.local.Stop)
		}
	default:
		// Keyspaces of its own keep the benchmark away from any system that uses the same URL.
		if d.url, err = withSuffix(store, "_"+strings.ToLower(rand.Text()[:4])+"_"); err == nil {
			config, _ := cassandra.ParseURL(d.url)
			d.about = "Cassandra, in the keyspaces " + strings.TrimSuffix(config.Keyspace(""), "_") + "*"
		}
	}
	if err != nil {
		d.close()
	}
	return d, err
}

func withSuffix(storeURL, suffix string) (string, error) {
	base, options, _ := strings.Cut(storeURL, "?")
	storeURL = strings.TrimSuffix(base, "/") + suffix + "?" + options
	_, err := cassandra.ParseURL(storeURL)
	return storeURL, err
}

func (d *database) close() {
	for _, closeOne := range slices.Backward(d.closers) {
		closeOne()
	}
}

func (d *database) list(ctx context.Context) []supervisor.Status {
	if d.local == nil {
		return nil
	}
	return d.local.List(ctx)
}

// A place is a data folder and a value of --store that no other has.
type place struct{ data, store string }

func (d *database) newPlace() (p place, err error) {
	d.places++
	p = place{data: filepath.Join(d.dir, strconv.Itoa(d.places)), store: "sqlite"}
	if d.url != "" {
		p.store, err = withSuffix(d.url, strconv.Itoa(d.places))
	}
	return p, err
}

func (p place) open(ctx context.Context, name string) (eventstore.Store, error) {
	if p.store == "sqlite" {
		return sqlite.Open(ctx, filepath.Join(p.data, name+".db"))
	}
	config, err := cassandra.ParseURL(p.store)
	if err != nil {
		return nil, err
	}
	return cassandra.Open(ctx, config, name)
}

// inserts are the baselines: one statement for each chirp, with nothing of Chirper's in the way.
type inserts struct {
	plain, conditional func(ctx context.Context, key string, value []byte) error
}

func (d *database) newInserts(ctx context.Context) (in inserts, err error) {
	const name = "baseline"
	p, err := d.newPlace()
	if err != nil {
		return in, err
	}
	store, err := p.open(ctx, name)
	if err != nil {
		return in, err
	}
	d.closers = append(d.closers, func() { _ = store.Close() })
	if err := store.CreateTable(ctx, "chirps"); err != nil {
		return in, err
	}
	if d.url == "" { // Each of these calls is one INSERT.
		in.plain = func(ctx context.Context, key string, value []byte) error {
			return store.Put(ctx, eventstore.TableID{Name: "chirps"}, []eventstore.Row{{Key: key, Value: value, Version: 1}})
		}
		in.conditional = func(ctx context.Context, key string, value []byte) error {
			_, err := store.Append(ctx, eventstore.Slot{Log: key, Number: 1}, value)
			return err
		}
		return in, nil
	}

	config, _ := cassandra.ParseURL(p.store) // It has been opened.
	cluster, usual := config.Cluster(), gocql.NewCluster()
	cluster.NumConns, cluster.WriteCoalesceWaitTime = usual.NumConns, usual.WriteCoalesceWaitTime // They suit many small statements.
	session, err := cluster.CreateSession()
	if err != nil {
		return in, err
	}
	d.closers = append(d.closers, session.Close)
	with := func(condition string) func(context.Context, string, []byte) error {
		insert := `INSERT INTO ` + config.Keyspace(name) + `.chirps (generation, key, sort, value) VALUES (0, ?, '', ?)` + condition
		return func(ctx context.Context, key string, value []byte) error {
			return session.Query(insert, key, value).WithContext(ctx).Exec()
		}
	}
	return inserts{with(""), with(" IF NOT EXISTS")}, nil
}
