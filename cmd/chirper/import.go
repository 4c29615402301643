package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/eventstore"
)

func importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "import",
		Short:   "Read an export from standard input into an empty store",
		Example: "  chirper import --data moved --store cassandra < backup.jsonl",
		Args:    takes(),
	}
	d := directOf(cmd, dataFlag(cmd))
	d.media.addLocationFlag(cmd.Flags())
	cmd.Flag("data").Usage = "the data folder, with no system running in it"
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		pictures, err := d.pictures()
		if err != nil {
			return err
		}
		defer d.close()
		if err := d.connect(ctx, true); err != nil {
			return err
		}
		// Nothing interrupts a read of standard input, but Ctrl-C can close this pipe.
		file, feed := io.Pipe()
		go func() {
			_, err := io.Copy(feed, cmd.InOrStdin())
			_ = feed.CloseWithError(err)
		}()
		defer context.AfterFunc(ctx, func() { _ = feed.CloseWithError(ctx.Err()) })()

		var opened map[string]eventstore.Store
		return withProgress(cmd, "imported", func(progress func(int64)) error {
			err := eventstore.ImportSome(ctx, file, func(logs []string) (_ map[string]eventstore.Store, err error) {
				opened, err = d.open(ctx, logs...)
				return pictures.in(opened), err
			}, progress)
			for name, store := range opened {
				if err == nil {
					err = d.Remember(ctx, name, store)
				}
			}
			return err
		})
	}
	return cmd
}
