package cluster

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"time"
)

// A dialer opens a client's sockets, and can cut the latest. Nothing else frees
// a NATS connection from a server that has stopped reading or answering.
type dialer struct {
	end atomic.Pointer[func()] // ends the latest dial, or closes its socket
	// only, unless it is nil, says which hosts may be dialled.
	only func(host string) bool
}

// Dial implements nats.CustomDialer.
func (d *dialer) Dial(network, address string) (net.Conn, error) {
	host, _, _ := net.SplitHostPort(address)
	if d.only != nil && !d.only(host) {
		return nil, fmt.Errorf("%s is another machine, to which the secret may go only under TLS", address)
	}
	ctx, cancel := context.WithTimeout(context.Background(), linkTimeout)
	defer cancel()
	d.end.Store((*func())(&cancel))
	socket, err := new(net.Dialer).DialContext(ctx, network, address)
	if err == nil {
		d.end.Store(new(func() { _ = socket.Close() }))
	}
	return socket, err
}

// hurry gives a call a moment to take its leave once ctx has ended, and then
// cuts every socket until done is called.
func (d *dialer) hurry(ctx context.Context) (done func()) {
	const grace, again = 400 * time.Millisecond, 20 * time.Millisecond
	busy, finish := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		for wait := grace; sleep(busy, wait) == nil; wait = again {
			if end := d.end.Load(); end != nil {
				(*end)()
			}
		}
	})
	return func() {
		stop()
		finish()
	}
}
