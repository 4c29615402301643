package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/ops/client"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/stores"
)

// export is one run of "chirper export".
type export struct {
	*direct
	system *target
	only   []string
}

func exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write all logs and pictures to standard output, password hashes included",
		Long: `Write all logs and pictures to standard output, password hashes included.

While the system runs, it asks the services, and writes go on meanwhile. The file has every write that was
acknowledged before it began. With no system running, or with --store, it reads the stores themselves.`,
		Example: "  chirper export > backup.jsonl",
		Args:    takes(),
	}
	e := export{system: targetOf(cmd)}
	e.direct = directOf(cmd, &e.system.data)
	e.media.addLocationFlag(cmd.Flags())
	cmd.Flag("data").Usage = "the data folder, whether or not a system runs in it"
	cmd.Flags().StringSliceVar(&e.only, "only", nil, "the services whose logs to export (default all)")
	findSystem := cmd.PreRunE
	cmd.PreRunE = nil
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer e.close()
		find := e.findInStores
		pictures, err := e.pictures()
		if e.runs() {
			find, err = e.findInServices, findSystem(cmd, args)
			pictures.store = servedBlobs{client: client.Client{URL: e.system.url, Token: e.system.token}}
		}
		if err != nil {
			return err
		}
		for i, name := range e.only {
			e.only[i] = tidy(name)
		}
		logs, err := find(cmd.Context())
		if err != nil {
			return err
		}
		for _, name := range e.only {
			if logs[name] == nil {
				return fmt.Errorf("there is no log %.60q to export", name)
			}
		}
		cmd.PrintErrln("exporting", strings.Join(slices.Sorted(maps.Keys(logs)), ", "))
		return withProgress(cmd, "exported", func(progress func(int64)) error {
			if err := eventstore.Export(cmd.Context(), cmd.OutOrStdout(), pictures.in(logs), progress); err != nil {
				return err
			}
			return pictures.reportMissing(cmd)
		})
	}
	return cmd
}

func (e *export) runs() bool {
	flags := e.cmd.Flags()
	switch _, notRunning := readDevURLs(e.system.data); {
	case typed(flags, "store") && !typed(flags, "url"):
		return false
	case e.system.url != "" && (typed(flags, "url") || !flags.Changed("data") && !flags.Changed("store")):
		return true
	case notRunning != nil:
		return false
	}
	e.system.url = ""
	unlock, err := lockData(e.system.data) // A dev that was killed has left its file behind.
	if err == nil {
		unlock()
	}
	return errors.Is(err, errInUse)
}

func (e *export) wants(name string) bool { return len(e.only) == 0 || slices.Contains(e.only, name) }

func (e *export) leaveOut(name, why string) {
	if e.wants(name) {
		e.cmd.PrintErrf("left out: the log of %s, %s\n", name, why)
	}
}

func (e *export) findInServices(ctx context.Context) (map[string]eventstore.Store, error) {
	var system operator.System
	if err := e.system.call(ctx, http.MethodGet, e.system.url, "/api/operator/system", &system); err != nil {
		return nil, err
	}
	logs, remote := map[string]eventstore.Store{}, client.Logs{Client: client.Client{URL: e.system.url, Token: e.system.token}}
	for _, service := range system.Services {
		name, unseen := service.Name, len(service.Routes) == 0 && !slices.Contains(serviceNames, service.Name)
		if !e.wants(name) || service.Partitions == 0 && !slices.Contains(logNames, name) && !unseen {
			continue
		}
		if len(service.Instances.Ready()) == 0 {
			return nil, fmt.Errorf("the %s service is down: start it, leave it out with --only, or read the stores themselves with --store", name)
		}
		if _, err := remote.Commits(ctx, eventstore.Slot{Log: name, Number: 1}, 1); !problem.Is(err, problem.NotFound) {
			logs[name] = remote
		} else if slices.Contains(logNames, name) {
			return nil, fmt.Errorf("the %s service is of a release that can't export while it runs: read the stores themselves with --store", name)
		} else if service.Partitions > 0 {
			e.leaveOut(name, "which was built with a Chirper that can't export while it runs: build it again")
		}
	}
	if e.system.control == "" {
		return logs, nil // The data folder may be another system's.
	}
	notes, err := stores.Notes(*e.data)
	for _, note := range slices.CompactFunc(notes, func(a, b stores.Note) bool { return a.Service == b.Service }) {
		if !slices.ContainsFunc(system.Services, func(s operator.Service) bool { return s.Name == note.Service }) {
			e.leaveOut(note.Service, "which has not run since the gateway started")
		}
	}
	return logs, err
}

func (e *export) findInStores(ctx context.Context) (map[string]eventstore.Store, error) {
	present, err := e.check()
	if err == nil && len(present) == 0 && !strings.Contains(e.store, "://") {
		err = fmt.Errorf("there is nothing to export in %s: name the data folder with --data", *e.data)
	}
	if err == nil {
		err = e.connect(ctx, false)
	}
	if err != nil {
		return nil, err
	}
	names, err := e.Names(ctx)
	if err != nil {
		return nil, err
	}
	logs := map[string]eventstore.Store{}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !e.wants(name) }) {
		opened, err := e.open(ctx, name)
		if err != nil {
			return nil, err
		}
		if log, err := eventstore.FindLog(ctx, opened[name], name); err != nil {
			return nil, err
		} else if log.Epoch != "" {
			logs[name] = opened[name]
		}
	}
	for _, name := range required(logNames) {
		if e.wants(name) && logs[name] == nil {
			return nil, fmt.Errorf("log %s: the store has no such log: check that %s is the right one, or name the other logs with --only", name, e.Describe(name))
		}
	}
	return logs, e.nameTheRest(logs)
}

// nameTheRest reports the logs that the data folder knows of, and that these stores lack.
func (e *export) nameTheRest(logs map[string]eventstore.Store) error {
	notes, err := stores.Notes(*e.data)
	for _, note := range notes {
		placed := slices.ContainsFunc(notes, func(n stores.Note) bool { return n.Service == note.Service && n.Store != "" })
		switch exported := logs[note.Service] != nil; {
		case note.Store != "" && (!exported || !e.Holds(note)):
			e.leaveOut(note.Service, "in "+note.Store)
		case !placed && !exported:
			e.leaveOut(note.Service, "whose store is elsewhere: export while it runs")
		}
	}
	return err
}
