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
	"time"

	"golang.org/x/crypto/argon2"

	"github.com/chirper/chirper/kit/fair"
)

const (
	maxWaitingHashes = 256

	// A hash is stored in the PHC string format, with its cost, so that the cost can rise later.
	costFormat = "$argon2id$v=19$m=%d,t=%d,p=1$"
)

type cost struct{ kibibytes, passes uint32 }

var (
	currentCost = cost{kibibytes: 19 << 10, passes: 2} // OWASP's minimum for Argon2id
	leastCost   = cost{kibibytes: 8, passes: 1}        // that Argon2 allows
)

// A hasher runs one hash for each core at a time, which bounds their memory.
type hasher struct {
	cost  cost // of a new hash
	cores *fair.Pool
	idle  *time.Timer // An idle process would hold that memory for minutes, until its next collection.
}

func newHasher() *hasher {
	limits := fair.Limits{What: "people signing in", Size: runtime.GOMAXPROCS(0), Queue: maxWaitingHashes}
	return &hasher{cost: currentCost, cores: fair.NewPool(limits), idle: time.AfterFunc(time.Hour, debug.FreeOSMemory)}
}

// hash is for a new password. Sign-ups take their turns apart from the sign-ins of the account that they name.
func (h *hasher) hash(ctx context.Context, id, password string) (string, error) {
	release, err := h.cores.Wait(ctx, "new "+id)
	if err != nil {
		return "", err
	}
	defer release()
	salt := make([]byte, 16)
	_, _ = rand.Read(salt) // It never fails.
	return h.derive(password, salt, h.cost), nil
}

// matches is false for an account that has no hash. When its turn has come it calls allowed, whose error
// spares the work.
func (h *hasher) matches(ctx context.Context, id, password, hash string, allowed func() error) (bool, error) {
	var c cost
	fields := strings.Split(hash, "$")
	if n, _ := fmt.Sscanf(hash, costFormat, &c.kibibytes, &c.passes); n != 2 || len(fields) != 6 {
		return false, nil
	}
	salt, err := base64.RawStdEncoding.DecodeString(fields[4])
	if err != nil {
		return false, err
	}
	release, err := h.cores.Wait(ctx, id)
	if err != nil {
		return false, err
	}
	defer release()
	if err := allowed(); err != nil {
		return false, err
	}
	return subtle.ConstantTimeCompare([]byte(h.derive(password, salt, c)), []byte(hash)) == 1, nil
}

func (h *hasher) derive(password string, salt []byte, c cost) string {
	key := argon2.IDKey([]byte(password), salt, c.passes, c.kibibytes, 1, 32)
	if c != leastCost {
		h.idle.Reset(time.Second)
	}
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(costFormat, c.kibibytes, c.passes) + encode(salt) + "$" + encode(key)
}
