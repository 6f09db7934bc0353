package cluster

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sparchess/spar/internal/safefile"
)

const (
	// The files in a server's store. The key's file holds the certificate too,
	// so that a crash cannot part them.
	ownCertificateFile = "server.pem"
	ownKeyFile         = "server.key"
	// ownName is the host that a server's own certificate names. A server cannot
	// know by what names and addresses it is reached, and need not: a client that
	// holds its certificate trusts that one key and no other.
	ownName = "spar-server.invalid"
)

// ownCertificate returns the certificate that a server keeps in its store, and
// makes one if there is none.
func ownCertificate(store string) (TLSFiles, error) {
	files := TLSFiles{Cert: filepath.Join(store, ownCertificateFile), Key: filepath.Join(store, ownKeyFile)}
	both, err := readOrMakeKey(files.Key)
	if err != nil {
		return TLSFiles{}, err
	}
	pair, err := tls.X509KeyPair(both, both)
	if err != nil {
		return TLSFiles{}, fmt.Errorf("%s: %w; delete it for a new one, and give the clients the new %s",
			files.Key, err, ownCertificateFile)
	}
	public := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]})
	return files, safefile.WriteFile(files.Cert, public)
}

func readOrMakeKey(path string) ([]byte, error) {
	// The file that replaces an empty one takes its permissions.
	file, err := os.OpenFile(path, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	both, err := io.ReadAll(file)
	_ = file.Close() // It was only read.
	if err != nil || len(both) > 0 {
		return both, err
	}
	both, err = newKeyAndCertificate()
	if err != nil {
		return nil, err
	}
	return both, safefile.WriteFile(path, both)
}

func newKeyAndCertificate() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:  pkix.Name{CommonName: ownName},
		DNSNames: []string{ownName},
		// Neither a worker's wrong clock nor a date in the calendar should stop a run.
		NotBefore:   time.Unix(0, 0),
		NotAfter:    time.Now().AddDate(100, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	return slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
	), nil
}

// trusting returns the settings of a client that trusts the certificates in a file.
func trusting(path string) (*tls.Config, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12, RootCAs: x509.NewCertPool()}
	if !config.RootCAs.AppendCertsFromPEM(data) {
		return nil, fmt.Errorf("%s holds no certificate; want a CA's, or the %s from the store of spar serve",
			path, ownCertificateFile)
	}
	first, _ := pem.Decode(data)
	certificate, err := x509.ParseCertificate(first.Bytes)
	if err == nil && slices.Contains(certificate.DNSNames, ownName) {
		config.ServerName = ownName
	}
	return config, nil
}
