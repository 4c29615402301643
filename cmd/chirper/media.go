package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/chirper/chirper/kit/blob"
	"github.com/chirper/chirper/services/media"
)

// mediaMemory is where the garbage collector starts to work harder. The largest picture needs most of it.
const mediaMemory = 900_000_000

// mediaFlags describe the media service.
type mediaFlags struct {
	location string
	ttl      time.Duration
	quota    int64 // in MB
}

func (m *mediaFlags) addFlags(flags *pflag.FlagSet) {
	m.addLocationFlag(flags)
	flags.DurationVar(&m.ttl, "media-ttl", media.DefaultTTL, "how long an unused upload is kept")
	flags.Int64Var(&m.quota, "media-quota", media.DefaultQuota>>20, "the megabytes of pictures that each user may have")
}

func (m *mediaFlags) addLocationFlag(flags *pflag.FlagSet) {
	flags.StringVar(&m.location, "media", "", "where pictures are kept: a folder, or s3://BUCKET/PREFIX?endpoint=URL (default DATA/pictures)")
}

func (m *mediaFlags) blobs(data string) (blob.Store, error) {
	store, err := blob.Open(cmp.Or(strings.TrimSpace(m.location), filepath.Join(data, "pictures")))
	if err != nil {
		return nil, fmt.Errorf("--media: %w", err)
	}
	return store, nil
}

func (m *mediaFlags) config(data string) (media.Config, error) {
	switch {
	case m.ttl < time.Second:
		return media.Config{}, fmt.Errorf("--media-ttl must be 1s or more, such as 24h, not %s", m.ttl)
	case m.quota < 1 || m.quota > 1<<30:
		return media.Config{}, fmt.Errorf("--media-quota is a number of megabytes from 1 to %d, not %d", 1<<30, m.quota)
	}
	blobs, err := m.blobs(data)
	return media.Config{Blobs: blobs, TTL: m.ttl, Quota: m.quota << 20}, err
}

// environment passes the flags on to a child. Arguments are public, and the location may hold a secret.
func (m *mediaFlags) environment() []string {
	return []string{"CHIRPER_MEDIA=" + m.location, "CHIRPER_MEDIA_TTL=" + m.ttl.String(), "CHIRPER_MEDIA_QUOTA=" + strconv.FormatInt(m.quota, 10)}
}

func limitMediaMemory() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(mediaMemory)
	}
}
