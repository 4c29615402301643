package chaos

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
	"github.com/chirper/chirper/internal/ops/supervisor"
)

// A restore is one fault of that kind, done with the commands that an operator would use.
type restore struct {
	*run
	schedule.Fault
	record history.Restore // what its logs have in common
}

// backUp exports some logs while users write. Its repair puts them back, and so loses what came since.
func (r *run) backUp(ctx context.Context, f schedule.Fault) repairFunc {
	s := &restore{run: r, Fault: f, record: history.Restore{Files: filepath.Join(r.dir, fmt.Sprintf("restore-%.3fs", r.api.Now().Seconds()))}}
	err := os.Mkdir(s.record.Files, 0o700)
	if err == nil {
		err = until(ctx, func() error { // Other faults may make an export fail.
			s.record.Exported = r.api.Now()
			return r.system.backups.Export(ctx, s.file("backup"), f.Targets)
		})
	}
	return func(ctx context.Context) (bool, error) {
		if err != nil {
			return false, err
		}
		err := s.putBack(ctx)
		return err == nil, errors.Join(err, s.do(ctx, supervisor.Start))
	}
}

func (s *restore) file(name string) string { return filepath.Join(s.record.Files, name+".jsonl") }

func (s *restore) do(ctx context.Context, action supervisor.Action) error {
	var all errgroup.Group
	for _, service := range s.Targets {
		all.Go(func() error { return until(ctx, func() error { return s.system.do(ctx, action, service) }) })
	}
	return all.Wait()
}

// putBack first saves the logs that it abandons, since what happened in those is checked too.
func (s *restore) putBack(ctx context.Context) error {
	if err := s.do(ctx, supervisor.Action(s.Value)); err != nil {
		return err
	}
	s.record.Down = s.api.Now()
	awaitRequests := s.crowd.Underway(s.Targets)
	defer awaitRequests() // The restored log must respond to none of them.

	// A database node that has just come back may still count as down.
	if err := until(ctx, func() error { return s.system.backups.ExportStopped(ctx, s.file("abandoned"), s.Targets) }); err != nil {
		return err
	}
	if err := until(ctx, func() error { return s.system.backups.Restore(ctx, s.file("backup"), s.Targets) }); err != nil {
		return err
	}
	return s.addToHistory()
}

// addToHistory needs no lock, because restores take turns.
func (s *restore) addToHistory() error {
	backups, err1 := readExport(s.file("backup"))
	abandoned, err2 := readExport(s.file("abandoned"))
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	for _, name := range s.Targets {
		if backups[name] == nil || abandoned[name] == nil {
			return fmt.Errorf("an export of %s lacks the log of %s", strings.Join(s.Targets, " and "), name)
		}
		one := s.record
		one.Log, one.Backup, one.Abandoned = name, *backups[name], *abandoned[name]
		s.history.Restores = append(s.history.Restores, &one)
	}
	return nil
}

func readExport(path string) (map[string]*history.Log, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return history.ReadExport(file)
}
