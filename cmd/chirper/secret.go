package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/internal/token"
)

// noticed is long enough for every process that shares the files to have read them again.
const noticed = 2 * token.ReadInterval

func secretCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "secret", Short: "Rotate the key that signs tokens, while the system runs", Args: cobra.ArbitraryArgs, RunE: needsCommand}
	cmd.AddCommand(rotateCommand(), retireSecretsCommand())
	return cmd
}

func rotateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "rotate", Short: "Sign with a new key from now on. Earlier tokens stay good, unless --revoke", Args: takes()}
	secretFile := secretFileOf(cmd)
	revoke := cmd.Flags().Bool("revoke", false, "for a leaked key: end every token, which signs everyone out")
	after := cmd.Flags().Duration("after", 0, "start to sign only after this long, which leaves time to copy the files to other machines")

	cmd.RunE = func(*cobra.Command, []string) error {
		path := secretFile()
		if _, err := readKeys(path); err != nil && !*revoke {
			return err
		}
		switch {
		case *after < 0:
			return errors.New("--after can't be negative")
		case *revoke && *after > 0:
			return errors.New("--revoke takes effect at once: leave out --after")
		case *revoke:
			return revokeSecrets(path)
		}
		// No process signs with the key before all of them accept it.
		from := time.Now().Add(max(*after, noticed))
		if err := token.Rotate(path, from); err != nil {
			return err
		}
		time.Sleep(noticed)
		fmt.Printf("A new key signs from %s. Earlier tokens stay good.\nIf other machines have a copy of the secret, put %s beside it.\n",
			from.Format(time.DateTime), token.RingPath(path))
		return nil
	}
	return cmd
}

func revokeSecrets(path string) error {
	if err := token.Revoke(path); err != nil {
		return explainMissing(path, err)
	}
	time.Sleep(noticed)
	fmt.Printf("Every token has ended, those of \"chirper token\" and the console's link too.\n"+
		"If other machines have a copy of the secret, replace it with %s. Restart any service that was built with the first release.\n", path)
	return nil
}

func retireSecretsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "retire", Short: "Stop accepting the keys that were rotated out over 30 days ago", Args: takes()}
	secretFile := secretFileOf(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		path := secretFile()
		retired, err := token.Retire(path)
		switch {
		case err != nil:
			return explainMissing(path, err)
		case retired == 0:
			fmt.Println("No key was rotated out over 30 days ago, so nothing has changed.")
		default:
			fmt.Printf("Keys retired: %d. If other machines have copies of %s and %s, replace both within a minute.\n"+
				"Restart any service that was built with the first release.\n", retired, path, token.RingPath(path))
		}
		return nil
	}
	return cmd
}

// secretFileOf gives a command the flags that name a secret. The result may be called once they are parsed.
func secretFileOf(cmd *cobra.Command) func() string {
	flags := cmd.Flags()
	data := flags.String("data", defaultData, "the data folder that holds the secret")
	secretFile := flags.String("secret-file", "", "the secret's file, in place of --data")
	return func() string {
		if typed(flags, "data") && !typed(flags, "secret-file") {
			return secretIn(*data)
		}
		return cmp.Or(*secretFile, secretIn(*data))
	}
}
