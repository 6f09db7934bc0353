package cluster_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/selfplay"
	"github.com/sparchess/spar/selfplay/cluster"
)

// A server, a worker and a submitter, which would each have a machine of their own.
func Example() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	dir, err := os.MkdirTemp("", "cluster")
	check(err)
	defer func() { _ = os.RemoveAll(dir) }()

	server, err := cluster.StartServer(cluster.ServerSettings{Listen: "127.0.0.1:0", Store: filepath.Join(dir, "queue")}, nil)
	check(err)
	defer server.Close()
	client, err := cluster.Connect(ctx, cluster.Access{URL: server.URL()}, nil)
	check(err)
	defer client.Close()

	go func() { _ = client.Work(ctx, cluster.WorkerSettings{}) }()

	settings := selfplay.DefaultSettings()
	settings.Games, settings.Depth = 10, 1
	result, err := selfplay.Generate(ctx, settings, selfplay.Options{
		Dir:     filepath.Join(dir, "games"),
		Weights: eval.Material(rules.Variants()[0]),
		Runner:  client.Runner(cluster.RunSettings{Title: "example"}),
	})
	fmt.Println(result.Games, err)
	// Output: 10 <nil>
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
