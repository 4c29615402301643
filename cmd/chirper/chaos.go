package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/ops/chaos"
)

func chaosCommand() *cobra.Command {
	config := chaos.Config{Logs: logNames, Own: chaos.Own{Services: serviceNames, Flags: chaos.ShortTimers, Command: itself}, Say: func(line string) { fmt.Fprintln(os.Stderr, line) }}
	cmd := &cobra.Command{
		Use:   "chaos",
		Short: "Break a system at random while users write, then check that nothing was lost or doubled",
		Long: `Break a system at random while users write, then check that nothing was lost or doubled.

It starts a throw-away system. With --data, or --url and --token, it breaks that running system instead,
and leaves its users and their chirps there. These must be on the command line: CHIRPER_DATA and
CHIRPER_URL don't point it at a system.

One of the faults restores logs from a backup. That destroys data, so only a throw-away system gets it.`,
		Args: takes(),
	}
	system, asJSON, flags := otherTargetOf(cmd, "store", "cassandra-nodes", "replicas"), jsonFlag(cmd), cmd.Flags()
	flags.Uint64Var(&config.Seed, "seed", 0, "picks the schedule of faults (default a random one)")
	flags.DurationVar(&config.Duration, "duration", time.Minute, "how long the faults go on")
	flags.StringVar(&config.Out, "out", filepath.Join(defaultData, "chaos"), "the folder for the timeline, and for the evidence of a failure")
	flags.StringVar(&config.Own.Store, "store", "sqlite", "sqlite, cassandra (starts local nodes) or a cassandra:// URL")
	flags.IntVar(&config.Own.Nodes, "cassandra-nodes", 0, "with --store cassandra: 1 or 3 (default 1)")
	flags.IntVar(&config.Own.Replicas, "replicas", 2, "instances of each service")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if config.Duration < time.Second || config.Duration > chaos.MaxDuration {
			return fmt.Errorf("--duration must be from 1s to %gm, not %s", chaos.MaxDuration.Minutes(), config.Duration)
		}
		if !flags.Changed("seed") {
			config.Seed = rand.Uint64N(1_000_000)
		}
		if system.url != "" {
			config.Running = &chaos.Running{URL: system.url, Token: system.token, Control: system.control}
		} else if err := configureOwn(&config.Own); err != nil {
			return err
		}
		result, err := chaos.Run(cmd.Context(), config)
		if err != nil {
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

func configureOwn(own *chaos.Own) (err error) {
	if own.Store, err = parseStore(own.Store); err != nil {
		return err
	}
	if err := checkCassandraNodes(own.Store, own.Nodes); err != nil {
		return err
	}
	if own.Replicas < 1 || own.Replicas > maxReplicas {
		return fmt.Errorf("--replicas must be from 1 to %d, not %d", maxReplicas, own.Replicas)
	}
	return nil
}
