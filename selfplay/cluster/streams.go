package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// abandonedAfter is how long a run may lie untouched before it is swept away.
	abandonedAfter = 24 * time.Hour
	// replicas is the fewest copies of a stream that outlive any one node.
	replicas = 3
)

// provide finds a stream, or makes it with as many replicas as the server and
// the account allow. If the account wants its size stated, that is from least to most bytes.
func (c *Client) provide(
	ctx context.Context, config jetstream.StreamConfig, least, most int64,
) (jetstream.Stream, error) {
	stream, err := c.js.Stream(ctx, config.Name)
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return stream, err
	}
	config.Discard = jetstream.DiscardNew
	if c.clustered() {
		replicated := config
		replicated.Replicas = replicas
		stream, err = c.createSized(ctx, replicated, least, most)
		if _, refused := errors.AsType[*jetstream.APIError](err); !refused || hasCode(err, codeUnavailable) {
			return stream, err
		}
		c.notify(fmt.Sprintf("%s has one copy, so the run will not outlive its node; %d were refused: %v",
			config.Name, replicas, err))
	}
	stream, err = c.createSized(ctx, config, least, most)
	refused, ok := errors.AsType[*jetstream.APIError](err)
	if ok && (refused.Code == http.StatusBadRequest || refused.ErrorCode == codeNoRoom) {
		return nil, lasting{fmt.Errorf("%w; a run needs two streams, and in %s room for %.1f MB",
			err, config.Name, float64(least)/1e6)}
	}
	return stream, err
}

func (c *Client) createSized(
	ctx context.Context, config jetstream.StreamConfig, least, most int64,
) (jetstream.Stream, error) {
	for {
		stream, err := c.js.CreateStream(ctx, config)
		switch {
		case config.MaxBytes == 0 && hasCode(err, codeMaxBytesRequired):
			config.MaxBytes = most
		case config.MaxBytes > least && hasCode(err, codeNoRoom, codeMaxBytesTooLarge):
			config.MaxBytes = max(config.MaxBytes/2, least)
		default:
			return stream, err
		}
	}
}

// deleteStream is content to find the stream gone.
func deleteStream(ctx context.Context, js jetstream.JetStream, name string) error {
	if err := js.DeleteStream(ctx, name); !errors.Is(err, jetstream.ErrStreamNotFound) {
		return err
	}
	return nil
}

// sweep deletes what killed submitters left behind and never came back for. A
// run that was only waiting makes its store again.
func sweep(ctx context.Context, js jetstream.JetStream, untouchedFor time.Duration) error {
	var abandoned []string
	streams := js.ListStreams(ctx)
	for info := range streams.Info() {
		name := info.Config.Name
		ours := strings.HasPrefix(name, queuePrefix) || strings.HasPrefix(name, bucketStreamPrefix)
		if ours && min(info.TimeStamp.Sub(info.Created), info.TimeStamp.Sub(info.State.LastTime)) >= untouchedFor {
			abandoned = append(abandoned, name)
		}
	}
	err := streams.Err()
	for _, name := range abandoned {
		err = errors.Join(err, deleteStream(ctx, js, name))
	}
	return err
}
