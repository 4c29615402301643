package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
)

// An exportLine is the header of an export, or a commit.
type exportLine struct {
	Logs      map[string]struct{ Epoch string }
	Log       string
	Partition int
	Commit    struct {
		Records []struct {
			Key, ID, Nonce string
			Time           time.Time
			Events         []Event
		}
	}
}

// ReadExport returns the logs in what "chirper export" wrote, with their events as a stream would give them.
func ReadExport(file io.Reader) (map[string]*Log, error) {
	var header exportLine
	lines, logs := json.NewDecoder(file), map[string]*Log{}
	err := lines.Decode(&header)
	for name := range header.Logs {
		logs[name] = &Log{Name: name, Heads: map[int]int64{}, Commands: map[string]bool{}}
	}
	for err == nil {
		var line exportLine
		if err = lines.Decode(&line); logs[line.Log] != nil {
			logs[line.Log].add(line, header.Logs[line.Log].Epoch)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return logs, nil
}

func (l *Log) add(line exportLine, epoch string) {
	for _, record := range line.Commit.Records {
		l.Commands[record.ID] = true
		for _, e := range record.Events {
			if e.Offset == 0 {
				continue // It is private.
			}
			e.Log, e.Partition, e.Key, e.Time = l.Name, line.Partition, record.Key, record.Time
			e.ID = fmt.Sprintf("%s:%d:%d:%s", epoch, e.Partition, e.Offset, record.Nonce)
			l.Events, l.Heads[e.Partition] = append(l.Events, e), e.Offset
		}
	}
}
