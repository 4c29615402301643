package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/kit/text"
)

func usersCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "users",
		Short: "Look at an account, reset its password, suspend it or erase it",
		Args:  cobra.ArbitraryArgs,
		RunE:  needsCommand,
	}
	cmd.AddCommand(
		accountCommand("show", "Show an account's state, and which services its erasure waits for", http.MethodGet, ""),
		accountCommand("suspend", "End an account's sessions, hide it, and keep it from signing in", http.MethodPost, "/suspend"),
		accountCommand("unsuspend", "Undo a suspension", http.MethodPost, "/unsuspend"),
		resetCommand(), eraseCommand(), erasedCommand(), participantsCommand(), retireCommand(),
	)
	return cmd
}

type account struct {
	UserID     string    `json:"userId"`
	State      string    `json:"state"`
	EraseAt    time.Time `json:"eraseAt,omitzero"`
	WaitingFor []string  `json:"waitingFor,omitempty"`
}

func accountCommand(name, short, method, action string) *cobra.Command {
	cmd := &cobra.Command{Use: name + " ID", Short: short, Args: takes("ID")}
	system, asJSON := targetOf(cmd), jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return system.printAccount(cmd.Context(), method, args[0], action, *asJSON)
	}
	return cmd
}

func resetCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "reset ID", Short: "Print a link that sets a new password, good once and for an hour", Args: takes("ID")}
	system := targetOf(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, err := userPath(args[0])
		if err != nil {
			return err
		}
		var made struct{ Link string }
		if err := system.call(cmd.Context(), http.MethodPost, system.url, path+"/reset", &made); err != nil {
			return err
		}
		fmt.Println(made.Link)
		return nil
	}
	return cmd
}

// userPath returns the operator's route for a user, whose id is as someone typed it.
func userPath(typed string) (string, error) {
	id, err := text.UserID(typed)
	return "/api/operator/users/" + url.PathEscape(id), err
}

func (t *target) printAccount(ctx context.Context, method, id, action string, asJSON bool) error {
	path, err := userPath(id)
	if err != nil {
		return err
	}
	var a account
	if err := t.call(ctx, method, t.url, path+action, &a); err != nil {
		return err
	}
	switch {
	case asJSON:
		return json.NewEncoder(os.Stdout).Encode(a)
	case len(a.WaitingFor) > 0:
		fmt.Printf("%s: %s, waiting for %s\n", a.UserID, a.State, strings.Join(a.WaitingFor, ", "))
		if method == http.MethodGet {
			fmt.Fprintln(os.Stderr, `"chirper users participants" shows which are down, and "chirper users retire" stops waiting for one.`)
		}
	case !a.EraseAt.IsZero():
		fmt.Printf("%s: %s, to be erased at %s\n", a.UserID, a.State, a.EraseAt.Local().Format("2006-01-02 15:04:05 MST"))
	default:
		fmt.Printf("%s: %s\n", a.UserID, a.State)
	}
	return nil
}
