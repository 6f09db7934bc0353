package cluster

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/nats-io/nats.go"
)

// Access says how to reach a server.
type Access struct {
	// URL is nats://HOST:PORT or tls://HOST:PORT, or several joined by commas.
	URL string
	// Token is the server's secret, if it has one.
	Token string
	// User and Password are the account's, if the server wants them.
	User, Password string
	// Credentials is the path of a NATS credentials file, if the server wants one.
	Credentials string
	// TLS holds the server's own certificate or the CA that signed it, and the
	// client's certificate and key if the server asks for them.
	TLS TLSFiles
	// NoTLS lets a secret go unencrypted to another machine.
	NoTLS bool
}

// TLSFiles are paths of PEM files.
type TLSFiles struct{ CA, Cert, Key string }

const secretsAdvice = "set SPAR_TOKEN, or give --token-file, --creds, or --user with SPAR_PASSWORD"

func (a Access) validate() error {
	switch {
	case strings.Contains(a.URL, "@"):
		return errors.New("a secret in the server's URL would show in process lists; " + secretsAdvice)
	case strings.TrimSpace(a.URL) == "":
		return errors.New("the server's URL is empty; want nats://HOST:PORT")
	case a.NoTLS && a.asksForTLS():
		return errors.New("--no-tls goes with neither a tls:// URL nor a certificate")
	}
	return nil
}

// guardsSecret reports whether there is a secret that may leave this machine only under TLS.
func (a Access) guardsSecret() bool {
	return !a.NoTLS && (a.Token != "" || a.Password != "" || a.Credentials != "")
}

func (a Access) asksForTLS() bool {
	return a.TLS != TLSFiles{} || a.anyURL(func(u *url.URL) bool { return u.Scheme == "tls" || u.Scheme == "wss" })
}

// needsTLS reports whether the client must refuse a server that does not
// encrypt. Local tells this machine's hosts from others.
func (a Access) needsTLS(local func(host string) bool) bool {
	remote := a.anyURL(func(u *url.URL) bool { return !local(u.Hostname()) })
	return a.asksForTLS() || a.guardsSecret() && remote
}

// anyURL reports whether one of the URLs passes the test, or cannot be read.
func (a Access) anyURL(test func(*url.URL) bool) bool {
	for text := range strings.SplitSeq(a.URL, ",") {
		text = strings.TrimSpace(text)
		if text == "" {
			continue
		}
		if !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		parsed, err := url.Parse(text)
		if err != nil || test(parsed) {
			return true
		}
	}
	return false
}

// options returns what a connection needs to log in.
func (a Access) options(encrypt bool) ([]nats.Option, error) {
	options := []nats.Option{nats.Token(a.Token)}
	if a.User != "" {
		options = append(options, nats.UserInfo(a.User, a.Password))
	}
	if a.Credentials != "" {
		options = append(options, nats.UserCredentials(a.Credentials))
	}
	if a.TLS.CA != "" {
		config, err := trusting(a.TLS.CA)
		if err != nil {
			return nil, err
		}
		options = append(options, nats.Secure(config))
	} else if encrypt {
		options = append(options, nats.Secure())
	}
	if a.TLS.Cert != "" || a.TLS.Key != "" {
		options = append(options, nats.ClientCert(a.TLS.Cert, a.TLS.Key))
	}
	return options, nil
}

// explain says what to do about a connection that failed.
func (a Access) explain(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, nats.ErrAuthorization):
		return fmt.Errorf("%s refused the token, password or credentials; %s", a.URL, secretsAdvice)
	case errors.Is(err, nats.ErrNoServers):
		return fmt.Errorf("no server answers at %s; start one with spar serve", a.URL)
	case errors.Is(err, nats.ErrSecureConnWanted) && !a.asksForTLS():
		return fmt.Errorf("%s does not encrypt, so the secret was not sent; "+
			"turn on its TLS, or give --no-tls on a network that you trust", a.URL)
	case untrusted:
		return fmt.Errorf("cannot connect to %s: %w; "+
			"give --tls-ca a copy of the %s in its store, or the CA that signed its certificate",
			a.URL, err, ownCertificateFile)
	}
	return fmt.Errorf("cannot connect to %s: %w", a.URL, err)
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
