//go:build !amd64 && !arm64

package memory

// Prefetch does nothing on this processor.
func Prefetch(*uint64) {}
