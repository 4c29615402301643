package deploy_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// A keyPair is the files of a certificate that has signed itself, of its key, and of both together.
type keyPair struct{ certificate, key, both string }

// newKeyPair makes a certificate for a DNS name, and for no IP address.
func newKeyPair(t *testing.T, name string) keyPair {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	self := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, DNSNames: []string{name},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	signed, signErr := x509.CreateCertificate(rand.Reader, self, self, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	certificatePEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})

	dir := t.TempDir()
	files := keyPair{filepath.Join(dir, "certificate.pem"), filepath.Join(dir, "key.pem"), filepath.Join(dir, "both.pem")}
	if err := errors.Join(signErr, keyErr, os.WriteFile(files.certificate, certificatePEM, 0o600), os.WriteFile(files.key, keyPEM, 0o600),
		os.WriteFile(files.both, append(keyPEM, certificatePEM...), 0o600)); err != nil {
		t.Fatal(err)
	}
	return files
}

// offerTLS makes the node in dir accept TLS beside plain connections, as localhost and from one client.
func offerTLS(t *testing.T, dir string) (server, client keyPair) {
	server, client = newKeyPair(t, "localhost"), newKeyPair(t, "chirper")
	configure(t, dir, `
client_encryption_options:
  enabled: true
  optional: true
  ssl_context_factory: {class_name: org.apache.cassandra.security.PEMBasedSslContextFactory}
  keystore: `+server.both+`
  require_client_auth: true
  truststore: `+client.certificate+"\n")
	return server, client
}

// configure adds settings to the node in dir.
func configure(t *testing.T, dir, settings string) {
	file := filepath.Join(dir, "cassandra.yaml")
	yaml, err := os.ReadFile(file)
	if err := errors.Join(err, os.WriteFile(file, append(yaml, settings...), 0o600)); err != nil {
		t.Fatal(err)
	}
}
