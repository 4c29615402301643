package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/chirper/chirper/eventstore/cassandra"
	"github.com/chirper/chirper/internal/ops/localcassandra"
)

// parseStore returns "sqlite", "cassandra", or the URL of a cluster.
func parseStore(flag string) (string, error) {
	if name := tidy(flag); name == "sqlite" || name == "cassandra" {
		return name, nil
	}
	if _, err := cassandra.ParseURL(flag); err != nil {
		return "", fmt.Errorf("--store is sqlite, cassandra or a URL: %w", err)
	}
	return strings.TrimSpace(flag), nil
}

// checkCassandraNodes checks --cassandra-nodes against a store that parseStore returned.
func checkCassandraNodes(store string, nodes int) error {
	if nodes != 0 && store != "cassandra" {
		return errors.New("--cassandra-nodes is for a local Cassandra: add --store cassandra, or leave it out")
	}
	return localcassandra.CheckNodes(nodes)
}

// cassandraIn is where a data folder keeps its local Cassandra.
func cassandraIn(data string) string { return filepath.Join(data, "cassandra") }

var errInUse = errors.New("in use by another chirper")

// lockData keeps a second system, export or import out of a data folder. The lock ends with the process.
func lockData(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("can't make the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("can't lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("the data folder %s is %w: stop that one, or choose another folder with --data", dir, errInUse)
	}
	return func() { _ = lock.Unlock() }, nil
}
