// Package devlog merges the output of all processes into one log that a person can follow:
//
//	09:14:03.120 like/2     is up, with pid 4711
//	09:14:09.871 chirp      WARN lost a stream  log=like error="connection refused"
package devlog

import (
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Log is safe for concurrent use.
type Log struct {
	mu     sync.Mutex
	out    io.Writer
	colour bool
}

// New returns a log that writes to out, in colour if that is a terminal and NO_COLOR is not set.
func New(out *os.File) *Log {
	info, err := out.Stat()
	terminal := err == nil && info.Mode()&os.ModeCharDevice != 0
	return &Log{out: out, colour: terminal && os.Getenv("NO_COLOR") == ""}
}

// Print adds a line from a source such as "like/2".
func (l *Log) Print(source, line string) {
	label := fmt.Sprintf("%-10s", source)
	if l.colour {
		label = fmt.Sprintf("\x1b[%dm%s\x1b[0m", colourOf(source), label)
	}
	l.Plain(fmt.Sprintf("%s %s %s\n", time.Now().Format("15:04:05.000"), label, shorten(line)))
}

// Plain adds text as it is, with no other line in the middle of it.
func (l *Log) Plain(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = io.WriteString(l.out, text)
}

// colourOf gives all instances of a service the same ANSI colour. Red is left for alarms.
func colourOf(source string) uint32 {
	process, _, _ := strings.Cut(source, "/")
	hash := fnv.New32a()
	_, _ = io.WriteString(hash, process)
	return 32 + hash.Sum32()%5
}

var slogLine = regexp.MustCompile(`^time=\S+ level=(\S+) msg=("(?:[^"\\]|\\.)*"|\S+)(.*)$`)

// shorten drops from a line of slog's text format what a reader doesn't need. Others stay as they are.
func shorten(line string) string {
	match := slogLine.FindStringSubmatch(line)
	if match == nil {
		return line
	}
	level, message, attributes := match[1], match[2], match[3]
	if plain, err := strconv.Unquote(message); err == nil && strconv.CanBackquote(plain) {
		message = plain
	}
	if level != "INFO" {
		message = level + " " + message
	}
	if attributes != "" {
		message += " " + attributes
	}
	return message
}
