package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
)

func writeFile(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, content, 0o600))
	return path
}

// wantAccess checks that connecting fails with the text, or succeeds if it is empty.
func wantAccess(t *testing.T, access Access, want string) {
	t.Helper()
	client, err := Connect(t.Context(), access, nil)
	if err == nil {
		client.Close()
	}
	if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret-")) {
		t.Errorf("%+v: got %v, want %q and no secret", access, err, want)
	}
}

// This checks the settings alone, and opens no port.
func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for listen, loopback := range map[string]bool{
		"": true, "127.0.0.1:0": true, "[::1]:1": true, "localhost:1": true,
		":1": false, "0.0.0.0:1": false, "[::]:1": false, "192.0.2.1:1": false, "host.invalid:1": false,
	} {
		_, without := ServerSettings{Listen: listen, Store: "queue"}.options()
		_, with := ServerSettings{Listen: listen, Store: "queue", Token: "secret-1"}.options()
		if (without == nil) != loopback || with != nil {
			t.Errorf("%q: %v without a token, and %v with one", listen, without, with)
		}
	}
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	store := t.TempDir()
	first := must(StartServer(ServerSettings{Listen: anyLoopbackPort, Store: store}, nil))
	defer first.Close()
	for want, settings := range map[string]ServerSettings{
		"cannot start":   {Listen: strings.TrimPrefix(first.URL(), "nats://"), Store: t.TempDir()},
		"another spar":   {Listen: anyLoopbackPort, Store: store},
		"want HOST:PORT": {Listen: "4222", Store: store},
		"and its key":    {Listen: anyLoopbackPort, Store: store, TLS: TLSFiles{Cert: "cert.pem"}},
	} {
		if _, err := StartServer(settings, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTokens(t *testing.T) {
	s := must(StartServer(ServerSettings{Listen: anyLoopbackPort, Store: t.TempDir(), Token: "secret-1"}, func(message string) {
		if strings.Contains(message, "secret-") {
			t.Errorf("the server logged %q", message)
		}
	}))
	defer s.Close()
	wantAccess(t, Access{URL: s.URL(), Token: "secret-1"}, "")
	wantAccess(t, Access{URL: s.URL(), Token: "secret-2"}, "refused the token")
	wantAccess(t, Access{URL: s.URL()}, "refused the token")
	wantAccess(t, Access{URL: strings.Replace(s.URL(), "//", "//secret-1@", 1)}, "SPAR_TOKEN")
}

// selfSigned returns a certificate for loopback that is its own CA.
func selfSigned(t *testing.T) TLSFiles {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(0, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true,
	}
	certificate := must(x509.CreateCertificate(rand.Reader, template, template, public, private))
	cert := writeFile(t, "cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))
	key := writeFile(t, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))}))
	return TLSFiles{CA: cert, Cert: cert, Key: key}
}

func TestTLS(t *testing.T) {
	files := selfSigned(t)
	s := must(StartServer(ServerSettings{Listen: anyLoopbackPort, Store: t.TempDir(), TLS: files}, nil))
	defer s.Close()
	wantAccess(t, Access{URL: s.URL(), TLS: files}, "")
	wantAccess(t, Access{URL: s.URL(), TLS: TLSFiles{CA: files.CA}}, "cannot connect")
	wantAccess(t, Access{URL: s.URL(), TLS: selfSigned(t)}, "certificate")
}

func TestCredentialsFiles(t *testing.T) {
	operator, system, account := must(nkeys.CreateOperator()), must(nkeys.CreateAccount()), must(nkeys.CreateAccount())
	resolver := &server.MemAccResolver{}
	for _, keys := range []nkeys.KeyPair{system, account} {
		claims := jwt.NewAccountClaims(must(keys.PublicKey()))
		if keys == account {
			claims.Limits.DiskStorage = jwt.NoLimit
		}
		must(0, resolver.Store(claims.Subject, must(claims.Encode(operator))))
	}
	s := must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir(),
		TrustedKeys: []string{must(operator.PublicKey())}, AccountResolver: resolver, SystemAccount: must(system.PublicKey()),
	}))
	s.Start()
	defer s.Shutdown()
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the server did not start")
	}
	credentials := func(issuer nkeys.KeyPair) string {
		user := must(nkeys.CreateUser())
		token := must(jwt.NewUserClaims(must(user.PublicKey())).Encode(issuer))
		return writeFile(t, "user.creds", must(jwt.FormatUserConfig(token, must(user.Seed()))))
	}
	wantAccess(t, Access{URL: s.ClientURL(), Credentials: credentials(account)}, "")
	wantAccess(t, Access{URL: s.ClientURL(), Credentials: credentials(must(nkeys.CreateAccount()))}, "refused")
}

func TestEnginesConfig(t *testing.T) {
	program := filepath.ToSlash(must(os.Executable()))
	engines, err := LoadEngines(writeFile(t, "worker.toml", []byte("[engines.new]\ncmd = '"+program+"'\nargs = ['uci']\n")))
	if err != nil || engines["new"].Command != program || len(engines["new"].Args) != 1 {
		t.Errorf("got %v, %v", engines, err)
	}
	for text, want := range map[string]string{
		"[engines.new]\ncmd = './missing'\n": "worker.toml:2: ",
		"[engines.new]\n":                    "worker.toml:1: ",
		"[engines.new]\ncmd = 'x'\narg = []": `"args"`,
	} {
		if _, err := LoadEngines(writeFile(t, "worker.toml", []byte(text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
