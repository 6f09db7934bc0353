//go:build amd64 || arm64

package memory

// Prefetch starts to bring the word at address into the cache, without waiting.
//
//go:noescape
func Prefetch(address *uint64)
