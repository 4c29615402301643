package main

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"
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
		if err := system.call(cmd.Context(), http.MethodPost, system.url, "/api/operator/verify", &verdicts); err != nil {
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

func (v verdictRow) line() string {
	result := "ok"
	if !v.OK {
		result = strings.Join(append([]string{"FAILED"}, v.Problems...), "\n\t\t  ")
	}
	return fmt.Sprintf("%s\t%d\t%s", v.Name, v.Rows, result)
}
