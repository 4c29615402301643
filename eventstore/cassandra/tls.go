package cassandra

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"

	"github.com/gocql/gocql"
)

// secure starts TLS on a connection to a node, which the URL calls name, or closes the connection. It reads
// the files each time, so a renewed certificate needs no restart.
func (c Config) secure(ctx context.Context, conn net.Conn, node *gocql.HostInfo, name string) (net.Conn, error) {
	// The driver knows most nodes only by their IP addresses, so any name of the cluster will do for any node.
	names := slices.Clone(c.hosts)
	if c.serverName != "" {
		names = []string{c.serverName}
	}
	sent := cmp.Or(c.serverName, name, names[0])
	if advertised := node.RPCAddress(); advertised != nil {
		names = append(names, advertised.String())
	}

	roots, rootsErr := c.roots()
	own, ownErr := c.certificates()
	secured := tls.Client(conn, &tls.Config{
		MinVersion: tls.VersionTLS12, ServerName: sent, Certificates: own,
		InsecureSkipVerify: true, //nolint:gosec // The built-in check takes one name. The next line replaces it.
		VerifyConnection:   func(state tls.ConnectionState) error { return verify(state.PeerCertificates, roots, names) },
	})
	err := cmp.Or(rootsErr, ownErr)
	if err == nil {
		err = secured.HandshakeContext(ctx)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return secured, nil
}

// verify fails unless a chain leads to one of the roots and is for one of the names.
func verify(chain []*x509.Certificate, roots *x509.CertPool, names []string) error {
	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates}); err != nil {
		return err
	}
	if slices.ContainsFunc(names, func(name string) bool { return chain[0].VerifyHostname(name) == nil }) {
		return nil
	}
	return fmt.Errorf("%w: use its name as the host, or as server_name", chain[0].VerifyHostname(names[0]))
}

// roots returns nil for the system's.
func (c Config) roots() (*x509.CertPool, error) {
	if c.ca == "" {
		return nil, nil
	}
	roots := x509.NewCertPool()
	pem, err := os.ReadFile(c.ca)
	if err == nil && !roots.AppendCertsFromPEM(pem) {
		err = errors.New(c.ca + " has no certificate in PEM form")
	}
	if err != nil {
		return nil, fmt.Errorf("tls: can't read ca: %w", err)
	}
	return roots, nil
}

func (c Config) certificates() ([]tls.Certificate, error) {
	if c.cert == "" {
		return nil, nil
	}
	own, err := tls.LoadX509KeyPair(c.cert, c.key)
	if err != nil {
		return nil, fmt.Errorf("tls: can't read cert and key: %w", err)
	}
	return []tls.Certificate{own}, nil
}
