package friend

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/argon2"

	"github.com/chirper/chirper/kit"
)

const (
	maxWaitingHashes = 256

	// A hash is stored in the PHC string format, with its cost, so that the cost can rise later.
	costFormat = "$argon2id$v=19$m=%d,t=%d,p=1$"
)

type cost struct{ kibibytes, passes uint32 }

var currentCost = cost{kibibytes: 19 << 10, passes: 2} // OWASP's minimum for Argon2id

// A hasher runs one hash for each core at a time, which bounds their memory.
type hasher struct {
	cores   chan struct{}
	waiting atomic.Int32
	idle    *time.Timer // An idle process would hold that memory for minutes, until its next collection.
}

func newHasher() *hasher {
	return &hasher{cores: make(chan struct{}, runtime.GOMAXPROCS(0)), idle: time.AfterFunc(time.Hour, debug.FreeOSMemory)}
}

func (h *hasher) hash(ctx context.Context, password string) (string, error) {
	salt := make([]byte, 16)
	_, _ = rand.Read(salt) // It never fails.
	return h.derive(ctx, password, salt, currentCost)
}

// matches is false for an account that has no hash.
func (h *hasher) matches(ctx context.Context, password, hash string) (bool, error) {
	var c cost
	fields := strings.Split(hash, "$")
	if n, _ := fmt.Sscanf(hash, costFormat, &c.kibibytes, &c.passes); n != 2 || len(fields) != 6 {
		return false, nil
	}
	salt, err := base64.RawStdEncoding.DecodeString(fields[4])
	if err != nil {
		return false, err
	}
	again, err := h.derive(ctx, password, salt, c)
	return subtle.ConstantTimeCompare([]byte(again), []byte(hash)) == 1, err
}

func (h *hasher) derive(ctx context.Context, password string, salt []byte, c cost) (string, error) {
	defer h.waiting.Add(-1)
	if h.waiting.Add(1) > maxWaitingHashes {
		return "", kit.Overloaded.Errorf("too many people are signing in at once")
	}
	select {
	case h.cores <- struct{}{}:
		defer func() { <-h.cores }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	key := argon2.IDKey([]byte(password), salt, c.passes, c.kibibytes, 1, 32)
	h.idle.Reset(time.Second)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(costFormat, c.kibibytes, c.passes) + encode(salt) + "$" + encode(key), nil
}
