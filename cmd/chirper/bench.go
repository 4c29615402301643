package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/ops/bench"
	"github.com/chirper/chirper/internal/ops/bench/graph"
	"github.com/chirper/chirper/internal/ops/client"
)

func benchCommand() *cobra.Command {
	config := bench.Config{Services: serviceNames, Serve: serveItself, Say: func(line string) { fmt.Fprintln(os.Stderr, line) }}
	cmd := &cobra.Command{
		Use:   "bench [SCENARIO…]",
		Short: "Measure rates and latencies against baselines, then verify",
		Long: `Measure rates and latencies against baselines, then verify. With no scenario named, it runs all:

` + bench.List() + `
It starts a throw-away system. With --data, or --url and --token, it runs feed, post, mix and latency on
that running system instead, with no baselines, and leaves its users and their chirps there.`,
		Example: "  chirper bench feed post\n  chirper bench --store cassandra --runs 3",
	}
	system, asJSON, flags := otherTargetOf(cmd, "store"), jsonFlag(cmd), cmd.Flags()
	graphFile := flags.String("graph", "", "a file with a pair of ids on each line, who follow each other (default a seeded graph of 1,000 users)")
	flags.StringVar(&config.Store, "store", "sqlite", "sqlite, cassandra (starts a local node) or a cassandra:// URL, whose keyspaces stay")
	flags.Uint64Var(&config.Seed, "seed", 1, "picks the graph")
	flags.IntVar(&config.Runs, "runs", 1, "how often to measure each scenario; the table shows the median and the range")
	flags.DurationVar(&config.Duration, "duration", 5*time.Second, "how long each measurement lasts")
	flags.Float64Var(&config.Scale, "scale", 1, "the share of the full numbers of users, chirps, sockets and clients")
	flags.StringVar(&config.Out, "out", filepath.Join(defaultData, "bench"), "the folder for the page and the profiles")
	flags.BoolVar(&config.Profile, "profile", false, "store a CPU profile of each process at each scenario's peak")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch {
		case config.Runs < 1 || config.Runs > 100:
			return fmt.Errorf("--runs must be from 1 to 100, not %d", config.Runs)
		case config.Duration < 10*time.Millisecond || config.Duration > time.Minute:
			return fmt.Errorf("--duration must be from 10ms to 1m, not %s", config.Duration)
		case !(config.Scale >= 0.001 && config.Scale <= 1): // This way round, it refuses NaN too.
			return fmt.Errorf("--scale must be from 0.001 to 1, not %g", config.Scale)
		}
		for _, name := range args {
			config.Scenarios = append(config.Scenarios, tidy(name))
		}
		if config.Graph, err = readGraph(*graphFile); err != nil {
			return fmt.Errorf("--graph: %w", err)
		}
		if system.url != "" {
			config.Running = &client.Client{URL: system.url, Token: system.token, MustRespond: true}
		} else if config.Store, err = parseStore(config.Store); err != nil {
			return err
		}
		slog.SetLogLoggerLevel(slog.LevelWarn)

		result, err := bench.Run(cmd.Context(), config)
		if errors.Is(err, client.ErrNoResponse) && config.Running != nil {
			return system.unreachable(system.url, err)
		} else if err != nil {
			return err
		}
		if *asJSON {
			err = json.NewEncoder(os.Stdout).Encode(result)
		} else {
			err = result.Print(os.Stdout)
		}
		return errors.Join(result.Err(), err)
	}
	return cmd
}

func readGraph(path string) (graph.Graph, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return graph.Read(file)
}
