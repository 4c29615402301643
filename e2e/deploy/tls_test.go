package deploy_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// offerTLS makes the node in dir accept TLS beside plain connections, and returns its certificate's file.
func offerTLS(t *testing.T, dir string) (certificateFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	self := &x509.Certificate{
		Subject: pkix.Name{CommonName: "a test node"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	signed, signErr := x509.CreateCertificate(rand.Reader, self, self, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	yaml, readErr := os.ReadFile(filepath.Join(dir, "cassandra.yaml"))
	if err := errors.Join(signErr, keyErr, readErr); err != nil {
		t.Fatal(err)
	}

	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	for name, content := range map[string][]byte{
		"certificate.pem": certificate,
		"keystore.pem":    append(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), certificate...),
		"cassandra.yaml": append(yaml, `
client_encryption_options:
  enabled: true
  optional: true
  ssl_context_factory: {class_name: org.apache.cassandra.security.PEMBasedSslContextFactory}
  keystore: keystore.pem
`...),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "certificate.pem")
}
