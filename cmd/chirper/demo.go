package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/ops/demo"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Kill each service under two designs, and show what still works",
		Long: `Kill each service under two designs, and show what still works. It fails if a promise breaks.

It starts a throw-away system. With --data, or --url and --token, it uses that running system instead,
and leaves it as it was, but for four demo accounts and one chirp.`,
		Args: takes(),
	}
	system, asJSON, flags := otherTargetOf(cmd, "store"), jsonFlag(cmd), cmd.Flags()
	store := flags.String("store", "sqlite", "sqlite, cassandra (starts a local node) or a cassandra:// URL, whose keyspaces stay")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		// As in "chirper demo | head", a closed pipe would end the process before it has cleaned up.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		var out io.Writer = os.Stdout
		if *asJSON {
			out = os.Stderr
		}
		if system.url == "" {
			if *store, err = parseStore(*store); err != nil {
				return err
			}
			own, err := demo.Launch(cmd.Context(), *store, environmentWithoutFlags(), out)
			if err != nil {
				return err
			}
			defer own.Close()
			system.data = own.Data
			if err := system.findByData(); err != nil {
				return err
			}
		}

		result, err := demo.Run(cmd.Context(), demo.System{URL: system.url, Control: system.control, Token: system.token}, out)
		if errors.Is(err, client.ErrNoResponse) {
			return system.unreachable(system.url, err)
		} else if err != nil {
			return err
		}
		if *asJSON {
			err = json.NewEncoder(os.Stdout).Encode(result)
		}
		return errors.Join(result.Err(), err)
	}
	return cmd
}
