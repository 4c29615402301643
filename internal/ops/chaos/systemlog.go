package chaos

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/check"
)

const (
	systemLogName = "system.log"
	maxLogBytes   = 64 << 20
)

// alarming is what the supervisor says of a process that died unasked, and what Go says of a bug.
var alarming = regexp.MustCompile(`^is down \(|^panic: |^fatal error: |http: panic serving|WARNING: DATA RACE`)

// A systemLog keeps the output of all processes, and watches it.
type systemLog struct {
	mu      sync.Mutex
	file    *os.File
	written int
	watch   check.Result
}

func newSystemLog(path string) (*systemLog, error) {
	file, err := os.Create(path)
	return &systemLog{file: file, watch: check.Result{Name: "processes", Claim: "no process panics, or ends unless it is told to", Unit: "log lines"}}, err
}

func (l *systemLog) print(source, line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.watch.Checked++; alarming.MatchString(line) {
		l.watch.Fail(nil, "%s: %.300s", source, line)
	}
	if l.written < maxLogBytes {
		n, _ := fmt.Fprintf(l.file, "%s %-12s %s\n", time.Now().UTC().Format("15:04:05.000"), source, line)
		l.written += n
	}
}

func (l *systemLog) result() check.Result {
	l.mu.Lock()
	defer l.mu.Unlock()
	result := l.watch
	result.Violations = slices.Clone(result.Violations)
	return result
}

func (l *systemLog) close() { _ = l.file.Close() }
