package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/sparchess/spar/internal/safefile"
)

// DefaultListen is where a server listens unless told otherwise.
const DefaultListen = "127.0.0.1:4222"

// ServerSettings configure an embedded server.
type ServerSettings struct {
	// Listen is HOST:PORT; empty means DefaultListen, and port 0 any free port.
	// An address other than loopback needs a Token.
	Listen string
	// Store is the folder that holds the queues.
	Store string
	// Token is the secret that clients must present, if any.
	Token string
	// TLS holds the server's certificate and key. With a CA as well, clients
	// must present a certificate signed by it. A server that encrypts and is given
	// no certificate makes its own, and keeps it in the Store.
	TLS TLSFiles
	// Encrypt says whether to use TLS. If it is nil, a server does unless it is
	// on loopback and has no TLS files.
	Encrypt *bool
}

// Server is a running NATS server with JetStream.
type Server struct {
	nats   *server.Server
	unlock func()
	// OwnCertificate is the file by which clients know a server that made its own, or empty.
	OwnCertificate string
}

// StartServer returns once the server accepts clients. Warn, which may be nil,
// receives its warnings and errors.
func StartServer(settings ServerSettings, warn func(string)) (*Server, error) {
	options, err := settings.options()
	if err != nil {
		return nil, err
	}
	unlock, err := safefile.Lock(settings.Store)
	if err != nil {
		return nil, err
	}
	s := &Server{unlock: unlock}
	if settings.encrypts(options.Host) {
		s.OwnCertificate, err = settings.secure(options)
	}
	if err == nil {
		s.nats, err = server.NewServer(options)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	log := serverLog{warn: orSilent(warn), fatal: make(chan error, 1)}
	s.nats.SetLogger(log, false, false)
	s.nats.Start()
	for !s.nats.ReadyForConnections(100 * time.Millisecond) {
		select {
		case err := <-log.fatal:
			s.Close()
			return nil, err
		default:
		}
	}
	return s, nil
}

// URL returns the address that clients connect to.
func (s *Server) URL() string { return s.nats.ClientURL() }

// Close stops the server and waits until its store is at rest.
func (s *Server) Close() {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
	s.unlock()
}

func (s ServerSettings) options() (*server.Options, error) {
	listen := cmp.Or(s.Listen, DefaultListen)
	host, portText, err := net.SplitHostPort(listen)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	switch {
	case err != nil || portErr != nil:
		return nil, fmt.Errorf("cannot listen on %q: want HOST:PORT, such as %s", listen, DefaultListen)
	case !isLoopback(host) && s.Token == "":
		return nil, fmt.Errorf("%s is open to other machines, so it needs a token: "+
			"set SPAR_TOKEN or give --token-file", listen)
	case s.Store == "":
		return nil, errors.New("the server needs a folder to store its queues in")
	case (s.TLS.Cert == "") != (s.TLS.Key == ""):
		return nil, errors.New("TLS needs both the server's certificate and its key")
	case !s.encrypts(host) && s.TLS != TLSFiles{}:
		return nil, errors.New("--no-tls goes with no certificate")
	}
	return &server.Options{
		Host:          host,
		Port:          cmp.Or(int(port), server.RANDOM_PORT),
		Authorization: s.Token,
		JetStream:     true,
		StoreDir:      s.Store,
		// A power cut then costs seconds of games, where the default costs two minutes.
		SyncInterval: 5 * time.Second,
		NoSigs:       true,
		// The default of two seconds is too little for many workers that join at once.
		TLSTimeout: linkTimeout.Seconds(),
	}, nil
}

func (s ServerSettings) encrypts(host string) bool {
	if s.Encrypt != nil {
		return *s.Encrypt
	}
	return !isLoopback(host) || s.TLS != TLSFiles{}
}

// secure turns TLS on. It returns the path of the server's own certificate, if it was given none.
func (s ServerSettings) secure(options *server.Options) (own string, err error) {
	files := s.TLS
	if files.Cert == "" {
		files, err = ownCertificate(s.Store)
		if err != nil {
			return "", err
		}
		own = files.Cert
	}
	options.TLSVerify = s.TLS.CA != ""
	options.TLSConfig, err = server.GenTLSConfig(&server.TLSConfigOpts{
		CertFile: files.Cert, KeyFile: files.Key, CaFile: s.TLS.CA, Verify: options.TLSVerify,
	})
	return own, err
}

// serverLog passes on what an operator must see, and catches the cause of a
// failed start, which the server only logs.
type serverLog struct {
	warn  func(string)
	fatal chan error
}

func (serverLog) Noticef(string, ...any) {}
func (serverLog) Debugf(string, ...any)  {}
func (serverLog) Tracef(string, ...any)  {}

func (l serverLog) Warnf(format string, args ...any)  { l.warn(fmt.Sprintf(format, args...)) }
func (l serverLog) Errorf(format string, args ...any) { l.warn(fmt.Sprintf(format, args...)) }

func (l serverLog) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- fmt.Errorf("the server cannot start: "+format, args...):
	default:
		l.Errorf(format, args...)
	}
}
