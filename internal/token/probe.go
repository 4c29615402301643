package token

import (
	"crypto/hmac"
	"crypto/sha256"
)

// ProbeSecret is what the console's demo accounts derive from. It tells nothing of the keys.
func (k *Keys) ProbeSecret() string {
	mac := hmac.New(sha256.New, k.scope)
	mac.Write([]byte("probe accounts")) // No token's signed text has a space.
	return string(mac.Sum(nil))
}
