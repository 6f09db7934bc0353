package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/sparchess/spar/selfplay/internal/job"
)

// Client is a connection to a server. Once made, it outlasts the server's restarts.
type Client struct {
	conn   *nats.Conn
	dialer dialer
	js     jetstream.JetStream
	build  job.Build
	notify func(string)
	// tick is how often the client announces itself, and looks for lost jobs and workers.
	tick time.Duration
	// timeout bounds the wait for a server's answer.
	timeout time.Duration
	// denial is the missing permission for which the connection was closed.
	denial atomic.Pointer[error]
}

const (
	// retryWait is the pause before trying a server again.
	retryWait      = 250 * time.Millisecond
	requestTimeout = 5 * time.Second
	// linkTimeout is for a handshake or a ping, which may queue behind a transfer.
	linkTimeout = 10 * time.Second
)

// Connect reaches a server. Notify, which may be nil, is told from any
// goroutine of what an operator should know, such as a lost connection or a
// job played again.
func Connect(ctx context.Context, access Access, notify func(string)) (*Client, error) {
	client := &Client{build: job.ThisBuild(), notify: orSilent(notify), tick: time.Second, timeout: requestTimeout}
	if err := client.connect(ctx, access, isLoopback); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return client, nil
}

// connect takes local, which tells this machine's hosts from others.
func (c *Client) connect(ctx context.Context, access Access, local func(host string) bool) error {
	if err := access.validate(); err != nil {
		return err
	}
	encrypt := access.needsTLS(local)
	login, err := access.options(encrypt)
	if err != nil {
		return err
	}
	if access.guardsSecret() && !encrypt {
		// A server here may name other nodes of its cluster, to be tried when it dies.
		c.dialer.only = local
	}
	defer c.dialer.hurry(ctx)()
	c.conn, err = nats.Connect(access.URL, append(c.options(access), login...)...)
	if err != nil {
		return access.explain(err)
	}
	c.js, err = jetstream.New(c.conn, jetstream.WithDefaultTimeout(c.timeout))
	if err == nil {
		_, err = c.js.AccountInfo(ctx)
	}
	// A cluster that is electing a leader will answer again soon.
	if err == nil || c.clustered() && (isTimeout(err) || hasCode(err, codeUnavailable)) && ctx.Err() == nil {
		return nil
	}
	err = cmp.Or(c.closed(), fmt.Errorf("%s offers this account no JetStream (start nats-server with -js): %w",
		access.URL, err))
	c.Close()
	return err
}

func (c *Client) clustered() bool { return c.conn.ConnectedClusterName() != "" }

// Close ends the connection.
func (c *Client) Close() {
	ended, end := context.WithCancel(context.Background())
	end()
	defer c.dialer.hurry(ended)()
	c.conn.Close()
}

func (c *Client) options(a Access) []nats.Option {
	return []nats.Option{
		nats.Name("spar"),
		nats.SetCustomDialer(&c.dialer),
		nats.Timeout(linkTimeout),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(retryWait),
		// Whatever is said during an outage would be stale by its end.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(linkTimeout),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(*nats.Conn, error) { c.notify("lost " + a.URL + "; waiting for it to return") }),
		nats.ReconnectHandler(func(conn *nats.Conn) { c.notify("reconnected to " + conn.ConnectedUrlRedacted()) }),
		nats.ErrorHandler(func(conn *nats.Conn, _ *nats.Subscription, err error) {
			// A request that is not permitted gets no answer, so waiting must be ended
			// here. Only the sweep lists streams, and a run can do without it.
			if errors.Is(err, nats.ErrPermissionViolation) && !strings.Contains(err.Error(), "STREAM.LIST") {
				c.denial.CompareAndSwap(nil, new(fmt.Errorf("%s: %w; the account must be allowed to publish to "+
					"spar.>, $JS.> and $O.>, and to subscribe to spar.> and _INBOX.>", a.URL, err)))
				conn.Close()
				return
			}
			c.notify(a.URL + ": " + err.Error())
		}),
	}
}

// closed returns the reason if the connection has ended for good, as it does
// when a restarted server no longer takes the token.
func (c *Client) closed() error {
	if denial := c.denial.Load(); denial != nil {
		return *denial
	}
	if !c.conn.IsClosed() {
		return nil
	}
	return errors.Join(errors.New("the connection to the server is closed"), c.conn.LastError())
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func orSilent(notify func(string)) func(string) {
	if notify == nil {
		return func(string) {}
	}
	return notify
}
