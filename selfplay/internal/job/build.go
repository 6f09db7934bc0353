package job

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"runtime/debug"
	"sync"

	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
)

// Build identifies the engine that plays games, whatever platform it runs on.
type Build struct {
	// Version is the module's version, or empty if the toolchain stamped none.
	Version string `json:"version"`
	// Signature is a hash of how the engine searches, which tells builds apart
	// even when they carry no version.
	Signature string `json:"signature"`
}

// ThisBuild returns the build of the running program.
var ThisBuild = sync.OnceValue(func() Build { return Build{moduleVersion(), signature()} })

// BuildOf returns this build as a folder records it.
func BuildOf() jobfolder.Build {
	return jobfolder.Build{Version: ThisBuild().Version, Signature: ThisBuild().Signature}
}

// Matches reports whether two builds are known to differ in nothing.
func (b Build) Matches(other Build) bool {
	return b.Signature == other.Signature && (b.Version == other.Version || b.Version == "" || other.Version == "")
}

func (b Build) String() string { return path.Join(b.Version, b.Signature) }

func moduleVersion() string {
	const module = "github.com/sparchess/spar"
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, m := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if m.Path == module && m.Version != "(devel)" {
			return m.Version
		}
	}
	return ""
}

// signature hashes each variant's search parameters and a short search, made
// with a weight on every term so that all of the evaluation has a say.
func signature() string {
	const nodes = 600
	limits := search.NodeBudget(nodes)
	hash := sha256.New()
	for _, variant := range rules.Variants() {
		if variant.IsChess960() {
			continue // It has the search and the start of chess.
		}
		weights := eval.Material(variant)
		for i := range weights.Values {
			weights.Values[i].Middlegame += eval.Score(1 + i%7)
			weights.Values[i].Endgame += eval.Score(1 + i%5)
		}
		searcher := search.New(weights, search.Options{TableBytes: search.TableBytesFor(limits)})
		found := searcher.Search(context.Background(), rules.NewGame(variant.Start()), limits, nil)
		params := search.DefaultParams(variant)
		fmt.Fprintln(hash, uint32(found.Move), int(found.Score), found.Nodes, params.List())
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}
