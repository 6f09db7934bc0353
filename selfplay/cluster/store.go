package cluster

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/sparchess/spar/selfplay/internal/job"
)

// What a run keeps on the server is named after the run's ID.
const (
	queuePrefix  = "SPAR_JOBS_"
	jobsPrefix   = "spar.jobs."
	bucketPrefix = "spar_"
	// JetStream keeps a bucket in a stream of this name.
	bucketStreamPrefix = "OBJ_" + bucketPrefix

	consumerName = "workers"
	resultPrefix = "result-"
	inputPrefix  = "input-"
	probeName    = "probe"
)

const (
	// maxObjectBytes is far above the largest book or result.
	maxObjectBytes = 1 << 30
	// slowestLink, in bytes a second, sets how long a transfer may take.
	slowestLink = 256 << 10
)

// errUnreadable marks an object that the server lists but cannot hand over whole.
var errUnreadable = errors.New("unreadable")

// runStore is one run's work queue and object store.
type runStore struct {
	*Client
	id      string
	queue   jetstream.Consumer
	bucket  jetstream.Stream
	objects jetstream.ObjectStore
}

// createStore makes whatever the server lacks of a run's store.
func (c *Client) createStore(ctx context.Context, id string, lease time.Duration, inputBytes int64) (*runStore, error) {
	const queueBytes, leastResultBytes, resultBytes = 1 << 20, 1 << 20, 256 << 20
	queue, err := c.provide(ctx, jetstream.StreamConfig{
		Name: queuePrefix + id, Subjects: []string{jobsPrefix + id}, Retention: jetstream.WorkQueuePolicy,
	}, queueBytes, queueBytes)
	if err != nil {
		return nil, err
	}
	// Deliveries are not limited here, where a job past the limit would stay
	// behind in silence. Workers count them and tell the submitter.
	_, err = queue.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: consumerName, AckWait: lease, MaxAckPending: -1,
	})
	if err != nil {
		return nil, err
	}
	// This is an object store but for direct reads, which a replica that lags may answer.
	_, err = c.provide(ctx, jetstream.StreamConfig{
		Name: bucketStreamPrefix + id, Subjects: []string{chunkSubject(id, ">"), metaSubject(id, ">")},
		AllowRollup: true,
	}, inputBytes+leastResultBytes, inputBytes+resultBytes)
	if err != nil {
		return nil, err
	}
	return c.openStore(ctx, id)
}

// openStore finds the store that a submitter made.
func (c *Client) openStore(ctx context.Context, id string) (s *runStore, err error) {
	s = &runStore{Client: c, id: id}
	s.queue, err = c.js.Consumer(ctx, queuePrefix+id, consumerName)
	if err != nil {
		return nil, err
	}
	s.bucket, err = c.js.Stream(ctx, bucketStreamPrefix+id)
	if err != nil {
		return nil, err
	}
	s.objects, err = c.js.ObjectStore(ctx, bucketPrefix+id)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// deleteStore takes a run's jobs off the server, and its objects unless they are to be kept.
func (c *Client) deleteStore(ctx context.Context, id string, keepObjects bool) error {
	err := deleteStream(ctx, c.js, queuePrefix+id)
	if !keepObjects {
		err = errors.Join(err, deleteStream(ctx, c.js, bucketStreamPrefix+id))
	}
	return err
}

func chunkSubject(id, object string) string { return "$O." + bucketPrefix + id + ".C." + object }
func metaSubject(id, object string) string  { return "$O." + bucketPrefix + id + ".M." + object }

func (s *runStore) enqueue(ctx context.Context, games job.Range) error {
	_, err := s.js.Publish(ctx, jobsPrefix+s.id, []byte(formatRange(games)))
	return err
}

// idle reports whether no job is waiting or being played.
func (s *runStore) idle(ctx context.Context) (bool, error) {
	info, err := s.queue.Info(ctx)
	return err == nil && info.NumPending == 0 && info.NumAckPending == 0, err
}

func (s *runStore) has(ctx context.Context, name string) (bool, error) {
	_, err := s.objects.GetInfo(ctx, name)
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return false, nil
	}
	return err == nil, err
}

// putOnce stores an object unless it is there already, which drops duplicates.
func (s *runStore) putOnce(ctx context.Context, name string, data []byte) error {
	if found, err := s.has(ctx, name); found || err != nil {
		return err
	}
	return s.put(ctx, name, data)
}

func (s *runStore) put(ctx context.Context, name string, data []byte) error {
	const chunkBytes = 128 << 10
	ctx, cancel := context.WithTimeout(ctx, s.timeout+time.Duration(len(data)/slowestLink)*time.Second)
	defer cancel()
	// A chunk comes back as base64, which must fit in a message too.
	options := jetstream.ObjectMetaOptions{ChunkSize: uint32(min(chunkBytes, s.conn.MaxPayload()/2))}
	_, err := s.objects.Put(ctx, jetstream.ObjectMeta{Name: name, Opts: &options}, bytes.NewReader(data))
	return err
}

// get returns an object that matches its SHA-256, or jetstream.ErrObjectNotFound.
// It asks for each chunk, since the object store's own reader makes a consumer,
// which a cluster must agree on and may place on a node that has just died.
func (s *runStore) get(ctx context.Context, name string) ([]byte, error) {
	info, err := s.objects.GetInfo(ctx, name)
	if err != nil {
		return nil, err
	}
	if info.Size > maxObjectBytes {
		return nil, fmt.Errorf("%w: it has %d bytes", errUnreadable, info.Size)
	}
	data := make([]byte, 0, info.Size)
	for next := uint64(1); uint64(len(data)) < info.Size; {
		chunk, err := s.bucket.GetMsg(ctx, next, jetstream.WithGetMsgSubject(chunkSubject(s.id, info.NUID)))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			break
		} else if err != nil {
			return nil, err
		}
		data, next = append(data, chunk.Data...), chunk.Sequence+1
	}
	digest := sha256.New()
	if digest.Write(data); jetstream.GetObjectDigestValue(digest) != info.Digest {
		return nil, fmt.Errorf("%w: it does not match its hash", errUnreadable)
	}
	return data, nil
}

// remove deletes an object, and also the marker that deletion leaves behind, of
// which there would otherwise be one for every job.
func (s *runStore) remove(ctx context.Context, name string) error {
	if err := s.objects.Delete(ctx, name); err != nil {
		if errors.Is(err, jetstream.ErrObjectNotFound) {
			return nil
		}
		return err
	}
	marker := metaSubject(s.id, base64.URLEncoding.EncodeToString([]byte(name)))
	return s.bucket.Purge(ctx, jetstream.WithPurgeSubject(marker))
}

// results lists the jobs whose results are stored.
func (s *runStore) results(ctx context.Context) ([]job.Range, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	objects, err := s.objects.List(ctx)
	if errors.Is(err, jetstream.ErrNoObjectsFound) {
		return nil, nil
	}
	var jobs []job.Range
	for _, object := range objects {
		if text, ok := strings.CutPrefix(object.Name, resultPrefix); ok {
			if games, err := parseRange(text); err == nil {
				jobs = append(jobs, games)
			}
		}
	}
	return jobs, err
}

func resultName(games job.Range) string { return resultPrefix + formatRange(games) }
