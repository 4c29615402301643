package chaos

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/chirper/chirper/internal/ops/tether"
)

// Backups write some logs to a file in the format of "chirper export", and put them back.
type Backups interface {
	Export(ctx context.Context, path string, logs []string) error
	ExportStopped(ctx context.Context, path string, logs []string) error
	Restore(ctx context.Context, path string, logs []string) error
}

// backups runs "chirper export" and "chirper restore" on a throw-away system.
type backups struct {
	*ownSystem
	storeURL string
}

// Export asks the running services, through either gateway.
func (b *backups) Export(ctx context.Context, path string, logs []string) error {
	return b.exportWith(ctx, path, logs, "CHIRPER_TOKEN="+b.token, "--url", b.operatorURLs[rand.IntN(gateways)])
}

// ExportStopped reads the stores.
func (b *backups) ExportStopped(ctx context.Context, path string, logs []string) error {
	return b.exportWith(ctx, path, logs, "CHIRPER_STORE="+b.storeURL, "--data", b.data)
}

func (b *backups) exportWith(ctx context.Context, path string, logs []string, secret string, flags ...string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return b.run(ctx, file, secret, append([]string{"export", "--only", strings.Join(logs, ",")}, flags...))
}

func (b *backups) Restore(ctx context.Context, path string, logs []string) error {
	return b.run(ctx, nil, "CHIRPER_STORE="+b.storeURL, append([]string{"restore", path, "--data", b.data}, logs...))
}

// run passes a secret in the environment, because arguments are public. What the command says goes to the system's log.
func (b *backups) run(ctx context.Context, stdout io.Writer, secret string, args []string) error {
	var said strings.Builder
	cmd := b.Command(args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, secret), stdout, &said
	if err := tether.Start(cmd); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
	err := cmd.Wait()
	lines := strings.Split(strings.TrimSpace(said.String()), "\n")
	for _, line := range lines {
		b.log.print(args[0], line)
	}
	if err != nil {
		return fmt.Errorf("chirper %s: %w: %s", args[0], err, lines[len(lines)-1])
	}
	return nil
}
