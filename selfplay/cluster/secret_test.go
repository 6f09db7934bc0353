package cluster

import (
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// A wiretap forwards a loopback port to a server, and keeps what clients send.
type wiretap struct {
	address string
	mu      sync.Mutex
	sent    bytes.Buffer
}

func (w *wiretap) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.sent.Write(p)
}

func (w *wiretap) sawSecret() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.Contains(w.sent.String(), "secret-1")
}

func tap(t *testing.T, s *Server) *wiretap {
	t.Helper()
	listener := must(net.Listen("tcp", anyLoopbackPort))
	t.Cleanup(func() { _ = listener.Close() })
	w := &wiretap{address: listener.Addr().String()}
	_, target, _ := strings.Cut(s.URL(), "://")
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server := must(net.Dial("tcp", target))
			go func() { _, _ = io.Copy(io.MultiWriter(w, server), client); _ = server.Close() }()
			go func() { _, _ = io.Copy(client, server); _ = client.Close() }()
		}
	}()
	return w
}

// connectFromAfar connects as if loopback were another machine.
func connectFromAfar(t *testing.T, access Access) error {
	t.Helper()
	client := &Client{notify: orSilent(nil), timeout: requestTimeout}
	err := client.connect(t.Context(), access, func(string) bool { return false })
	if err == nil {
		client.Close()
	}
	return err
}

func TestASecretLeavesUnencryptedOnlyWhenTold(t *testing.T) {
	s := must(StartServer(ServerSettings{Listen: anyLoopbackPort, Store: t.TempDir(), Token: "secret-1"}, nil))
	defer s.Close()
	wire := tap(t, s)
	for _, access := range []Access{
		{URL: "nats://" + wire.address, Token: "secret-1"},
		{URL: wire.address, Token: "secret-1"},
		{URL: wire.address, User: "ada", Password: "secret-1"},
	} {
		err := connectFromAfar(t, access)
		if err == nil || !strings.Contains(err.Error(), "--no-tls") || wire.sawSecret() {
			t.Fatalf("%+v: got %v, and the secret was seen: %v", access, err, wire.sawSecret())
		}
	}
	err := connectFromAfar(t, Access{URL: wire.address, Token: "secret-1", NoTLS: true})
	if err != nil || !wire.sawSecret() {
		t.Errorf("told to: got %v, and the secret was seen: %v", err, wire.sawSecret())
	}
}

func TestAServerMakesAndKeepsItsOwnCertificate(t *testing.T) {
	settings := ServerSettings{Listen: anyLoopbackPort, Store: t.TempDir(), Token: "secret-1", Encrypt: new(true)}
	first := must(StartServer(settings, nil))
	public := must(os.ReadFile(first.OwnCertificate))
	first.Close()
	if bytes.Contains(public, []byte("PRIVATE")) {
		t.Error("the file for clients holds the key")
	}
	mode := must(os.Stat(filepath.Join(settings.Store, ownKeyFile))).Mode().Perm()
	if runtime.GOOS != "windows" && mode != 0o600 {
		t.Errorf("the key's mode is %v", mode)
	}

	s := must(StartServer(settings, nil))
	defer s.Close()
	wire := tap(t, s)
	copied := writeFile(t, "server.pem", bytes.ReplaceAll(public, []byte("\n"), []byte("\r\n")))
	another := must(ownCertificate(t.TempDir())).Cert
	for ca, want := range map[string]string{copied: "", another: "--tls-ca", "": "--tls-ca", os.DevNull: "no certificate"} {
		wantAccess(t, Access{URL: "nats://" + wire.address, Token: "secret-1", TLS: TLSFiles{CA: ca}}, want)
	}
	if wire.sawSecret() {
		t.Error("the token crossed the wire in the clear")
	}
}

// This checks the settings alone, and opens no socket.
func TestWhoEncrypts(t *testing.T) {
	for host, want := range map[string]bool{"127.0.0.1": false, "::1": false, "localhost": false, "": true, "0.0.0.0": true, "host.invalid": true} {
		if got := (ServerSettings{}).encrypts(host); got != want {
			t.Errorf("a server on %q encrypts: %v", host, got)
		}
	}
	for address, want := range map[string]bool{
		"nats://127.0.0.1:1": false, "localhost": false, "[::1]:1, 127.0.0.2:1,": false,
		"tls://127.0.0.1:1": true, "host.invalid": true, "ws://host.invalid:1": true, "nats://127.0.0.1:1,nats://192.0.2.1:1": true,
	} {
		if got := (Access{URL: address, Token: "secret-1"}).needsTLS(isLoopback); got != want {
			t.Errorf("a client of %q needs TLS: %v", address, got)
		}
	}
}

func TestAnUnencryptedClientDialsNoOtherNode(t *testing.T) {
	s := must(StartServer(ServerSettings{Listen: anyLoopbackPort, Store: t.TempDir(), Token: "secret-1"}, nil))
	defer s.Close()
	client := &Client{notify: orSilent(nil), timeout: requestTimeout}
	must(0, client.connect(t.Context(), Access{URL: s.URL(), Token: "secret-1"}, func(host string) bool { return host == "127.0.0.1" }))
	defer client.Close()
	_, err := client.dialer.Dial("tcp", "127.0.0.2:1")
	if err == nil || !strings.Contains(err.Error(), "another machine") {
		t.Errorf("got %v", err)
	}
}
