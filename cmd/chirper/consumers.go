package main

import (
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/eventstore"
)

func consumersCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "consumers", Short: "List the consumers, and how far each is behind its log", Args: takes()}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var list []eventstore.Status
		if err := system.call(cmd.Context(), http.MethodGet, system.url, "/api/operator/consumers", &list); err != nil {
			return err
		}
		return report(*asJSON, list, "CONSUMER\tLOG\tSTATE\tLAG\tOFFSETS\t", func(c eventstore.Status) string {
			return fmt.Sprintf("%s\t%s\t%s\t%d\t%v\t%s", c.Name, c.Log, c.State, c.Lag, c.Offsets, c.Error)
		})
	}
	return cmd
}
