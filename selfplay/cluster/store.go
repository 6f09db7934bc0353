package cluster

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/sparchess/spar/selfplay/internal/job"
)

// What a run keeps on the server is named after the run's ID.
const (
	queuePrefix  = "SPAR_JOBS_"
	bucketPrefix = "spar_"
	// JetStream keeps a bucket in a stream of this name.
	bucketStreamPrefix = "OBJ_" + bucketPrefix

	consumerName = "workers"
	resultPrefix = "result-"
	inputPrefix  = "input-"
)

const (
	// abandonedAfter is how long a run may lie untouched before it is swept away.
	abandonedAfter = 24 * time.Hour
	// maxObjectBytes is far above the largest book or result.
	maxObjectBytes = 1 << 30
	// slowestLink, in bytes a second, sets how long a transfer may take.
	slowestLink = 256 << 10
)

// errUnreadable marks an object that the server lists but cannot hand over whole.
var errUnreadable = errors.New("unreadable")

// runStore is one run's work queue and object store.
type runStore struct {
	js      jetstream.JetStream
	id      string
	queue   jetstream.Consumer
	objects jetstream.ObjectStore
}

// createStore makes whatever the server lacks of a run's store.
func createStore(ctx context.Context, js jetstream.JetStream, id string, lease time.Duration) (*runStore, error) {
	s := &runStore{js: js, id: id}
	stream, err := js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: queuePrefix + id, Subjects: []string{s.jobSubject()}, Retention: jetstream.WorkQueuePolicy,
	})
	if err != nil {
		return nil, err
	}
	// Deliveries are not limited here, where a job past the limit would stay
	// behind in silence. Workers count them and tell the submitter.
	s.queue, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: consumerName, AckWait: lease, MaxAckPending: -1,
	})
	if err != nil {
		return nil, err
	}
	s.objects, err = js.CreateOrUpdateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucketPrefix + id})
	return s, err
}

// openStore finds the store that a submitter made.
func openStore(ctx context.Context, js jetstream.JetStream, id string) (*runStore, error) {
	queue, err := js.Consumer(ctx, queuePrefix+id, consumerName)
	if err != nil {
		return nil, err
	}
	objects, err := js.ObjectStore(ctx, bucketPrefix+id)
	return &runStore{js, id, queue, objects}, err
}

func (s *runStore) jobSubject() string { return "spar.jobs." + s.id }

func (s *runStore) enqueue(ctx context.Context, games job.Range) error {
	_, err := s.js.Publish(ctx, s.jobSubject(), []byte(formatRange(games)))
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
	ctx, cancel := context.WithTimeout(ctx, transferTime(uint64(len(data))))
	defer cancel()
	_, err := s.objects.PutBytes(ctx, name, data)
	return err
}

// get returns an object that matches its SHA-256, or jetstream.ErrObjectNotFound.
func (s *runStore) get(ctx context.Context, name string) ([]byte, error) {
	info, err := s.objects.GetInfo(ctx, name)
	if err != nil {
		return nil, err
	}
	if info.Size > maxObjectBytes {
		return nil, fmt.Errorf("%w: it has %d bytes", errUnreadable, info.Size)
	}
	transfer, cancel := context.WithTimeout(ctx, transferTime(info.Size))
	defer cancel()
	object, err := s.objects.Get(transfer, name)
	if err != nil {
		return nil, err
	}
	// A stalled read heeds its deadline but not a cancellation, so it runs apart.
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(object, maxObjectBytes))
		done <- errors.Join(err, object.Close())
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errUnreadable, err)
		}
		return data, nil
	}
}

func transferTime(bytes uint64) time.Duration {
	return requestTimeout + time.Duration(bytes/slowestLink)*time.Second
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
	stream, err := s.js.Stream(ctx, bucketStreamPrefix+s.id)
	if err != nil {
		return err
	}
	marker := fmt.Sprintf("$O.%s%s.M.%s", bucketPrefix, s.id, base64.URLEncoding.EncodeToString([]byte(name)))
	return stream.Purge(ctx, jetstream.WithPurgeSubject(marker))
}

// results lists the jobs whose results are stored.
func (s *runStore) results(ctx context.Context) ([]job.Range, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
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
