package settings

import (
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/problem"
)

// A Kind of setting is a key by itself and, if it is PerService, also after "SERVICE.".
type Kind struct {
	Name       string `json:"name"`
	Default    string `json:"default"`
	Example    string `json:"example"`
	Help       string `json:"help"`
	PerService bool   `json:"perService"`

	takes string
	clean func(typed string) (value string, valid bool)
}

const (
	off      = "off"
	maxDelay = time.Minute
)

// The kinds.
var (
	Mode = Kind{"mode", "async", "sync", "sync makes services call each other, as the naive design does", false,
		"async or sync", oneOf("async", "sync")}
	LogLevel = Kind{"log-level", "info", "debug", "debug also logs each request, with its trace", true,
		"debug, info, warn or error", oneOf("debug", "info", "warn", "error")}
	Slow = Kind{"slow", off, "300ms", "holds each request for this long", true,
		"a time up to 1m, such as 300ms, or off", cleanDuration}
	FailStore = Kind{"fail-store", off, "20%", "fails this share of store calls; half of the failed writes still happen", true,
		"a share such as 20% or 0.2, or off", cleanShare}
	DeliverTwice = Kind{"deliver-twice", off, "on", "gives the service's consumers every event twice", true,
		"on or off", oneOf("on", off)}
	DelayStream = Kind{"delay-stream", off, "2s", "gives the readers of the service's log each event this late", true,
		"a time up to 1m, such as 2s, or off", cleanDuration}

	Kinds = []Kind{Mode, LogLevel, Slow, FailStore, DeliverTwice, DelayStream}
)

// Parse returns the clean form of a key and a value as they were typed.
func Parse(typedKey, typedValue string, services []string) (key, value string, err error) {
	key = strings.ToLower(strings.TrimSpace(typedKey))
	service, name, perService := strings.Cut(key, ".")
	if !perService {
		name = key
	}
	var names []string
	for _, kind := range Kinds {
		names = append(names, kind.Name)
	}
	i := slices.Index(names, name)
	switch {
	case i < 0:
		return "", "", problem.New(problem.NotFound, "there is no setting %.60q: choose from %s", name, strings.Join(names, ", "))
	case perService && !Kinds[i].PerService:
		return "", "", problem.New(problem.Invalid, "%s is the same for all services: leave out %.60q", name, service+".")
	case perService && service == "gateway" && name != LogLevel.Name:
		return "", "", problem.New(problem.Invalid, "a gateway has no faults to set: name a service")
	case perService && !slices.Contains(services, service):
		return "", "", problem.New(problem.NotFound, "there is no service %.60q: choose from %s", service, strings.Join(services, ", "))
	}
	value, valid := Kinds[i].clean(strings.ToLower(strings.Join(strings.Fields(typedValue), "")))
	if !valid {
		return "", "", problem.New(problem.Invalid, "%s takes %s, not %.60q", name, Kinds[i].takes, typedValue)
	}
	return key, value, nil
}

func oneOf(values ...string) func(string) (string, bool) {
	return func(typed string) (string, bool) { return typed, slices.Contains(values, typed) }
}

func cleanDuration(typed string) (string, bool) {
	d, err := time.ParseDuration(typed)
	if typed == off || err == nil && d == 0 {
		return off, true
	}
	return d.String(), d > 0 && d <= maxDelay
}

func cleanShare(typed string) (string, bool) {
	number, isPercent := strings.CutSuffix(typed, "%")
	percent, err := strconv.ParseFloat(number, 64)
	if typed == off || err == nil && percent == 0 {
		return off, true
	}
	if !isPercent {
		percent *= 100
	}
	return strconv.FormatFloat(percent, 'f', -1, 32) + "%", percent > 0 && percent <= 100
}

// Duration reads a value of [Slow] or [DelayStream].
func Duration(value string) time.Duration {
	d, _ := time.ParseDuration(value) // Off is zero.
	return d
}

// Level is a process's [LogLevel] as it changes.
type Level string

// Level implements [slog.Leveler].
func (name Level) Level() (level slog.Level) {
	_ = level.UnmarshalText([]byte(Process.Of(string(name), LogLevel))) // The zero level is info.
	return level
}

// Share reads a value of [FailStore], as a number from 0 to 1.
func Share(value string) float64 {
	percent, _ := strconv.ParseFloat(strings.TrimSuffix(value, "%"), 64) // Off is zero.
	return percent / 100
}
