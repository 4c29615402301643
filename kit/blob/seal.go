package blob

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
)

// NewKey returns a random key for [Seal].
func NewKey() []byte {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	return key
}

// Seal encrypts a blob with AES-256-GCM. It opens only under the same name, so blobs that share a key can't
// stand in for each other.
func Seal(key []byte, name string, data []byte) ([]byte, error) {
	aead, err := newAEAD(key)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, data, []byte(name)), nil
}

// Unseal decrypts a blob. It fails if the key or the name is another, or if any byte has changed.
func Unseal(key []byte, name string, sealed []byte) ([]byte, error) {
	aead, err := newAEAD(key)
	if err != nil {
		return nil, err
	}
	return aead.Open(nil, nil, sealed, []byte(name))
}

func newAEAD(key []byte) (cipher.AEAD, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
