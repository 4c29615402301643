package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
)

type verdictRow struct {
	Name     string   `json:"name"`
	OK       bool     `json:"ok"`
	Rows     int      `json:"rows"`
	Problems []string `json:"problems,omitempty"`
}

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "verify", Short: "Check that every read model equals a fresh fold of the logs", Args: takes()}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		// Verifying has no deadline, so first make sure that the gateway isn't frozen.
		if err := system.call(cmd.Context(), http.MethodGet, system.url, "/readyz", new(any)); err != nil {
			return err
		}
		var verdicts []verdictRow
		watching, stop := context.WithCancel(cmd.Context())
		var watcher sync.WaitGroup
		watcher.Go(func() { showVerifying(watching, system) })
		err := system.call(cmd.Context(), http.MethodPost, system.url, "/api/operator/verify", &verdicts)
		stop()
		if watcher.Wait(); err != nil {
			return err
		}
		if len(verdicts) == 0 {
			return errors.New(`the gateway knows of no read model to verify: see "chirper ps"`)
		}
		if err := report(*asJSON, verdicts, "READ MODEL\tROWS\tRESULT", verdictRow.line); err != nil {
			return err
		}

		var failed []string
		for _, verdict := range verdicts {
			if !verdict.OK {
				failed = append(failed, verdict.Name)
			}
		}
		if failed != nil {
			return fmt.Errorf(`not verified: %s: the report says why, and "chirper consumers" shows any that are stuck`, strings.Join(failed, ", "))
		}
		return nil
	}
	return cmd
}

// showVerifying says on stderr how far a long verify has come.
func showVerifying(ctx context.Context, system *target) {
	for kit.Sleep(ctx, 5*time.Second) {
		var consumers []eventstore.Status
		_ = system.call(ctx, http.MethodGet, system.url, "/api/operator/consumers", &consumers) // The verdicts say what is wrong.
		for _, c := range consumers {
			if v := c.Verifying; v != nil {
				fmt.Fprintf(os.Stderr, "%s: read %d rows, folded %d of %d events\n", c.Name, v.Rows, v.Folded, v.Events)
			}
		}
	}
}

func (v verdictRow) line() string {
	result := "ok"
	if !v.OK {
		result = strings.Join(append([]string{"FAILED"}, v.Problems...), "\n\t\t  ")
	}
	return fmt.Sprintf("%s\t%d\t%s", v.Name, v.Rows, result)
}
