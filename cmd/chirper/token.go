package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/token"
)

const tokenLife = 30 * 24 * time.Hour

func tokenCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "token", Short: "Print a token for reading the streams or operating the system", Args: takes()}
	flags := cmd.Flags()
	scopeName := flags.String("scope", string(token.Streams), "streams, or operator, which includes streams")
	life := flags.Duration("ttl", tokenLife, "how long the token is valid")
	secretFile := secretFileOf(cmd)

	cmd.RunE = func(*cobra.Command, []string) error {
		scope := token.Scope(tidy(*scopeName))
		if scope != token.Streams && scope != token.Operator {
			return fmt.Errorf("--scope must be streams or operator, not %q", *scopeName)
		}
		if *life < time.Second {
			return fmt.Errorf("--ttl must be a second or more, such as 24h, not %s", *life)
		}
		keys, err := readKeys(secretFile())
		if err != nil {
			return err
		}
		_, err = fmt.Println(keys.Scoped(scope, *life))
		return err
	}
	return cmd
}

func secretIn(data string) string { return filepath.Join(data, "secret") }

// readKeys never creates a secret, because no system would accept the tokens of a new one.
func readKeys(secretFile string) (*token.Keys, error) {
	keys, err := token.Open(secretFile)
	return keys, explainMissing(secretFile, err)
}

func explainMissing(secretFile string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf(`there is no secret at %s: run "chirper dev" first, or name the system's with --data or --secret-file`, secretFile)
	}
	return err
}
