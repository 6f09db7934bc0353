package job

import (
	"path"
	"runtime/debug"
	"sync"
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
