package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePageBytes = 2 << 20

// NewTable returns n zeroed elements, which must hold no pointers. A large table
// asks for huge pages, since with small ones nearly every probe misses the TLB.
func NewTable[T any](n int) []T {
	bytes := n * int(unsafe.Sizeof(*new(T)))
	if bytes < hugePageBytes/2 {
		return make([]T, n)
	}
	bytes = (bytes + hugePageBytes - 1) &^ (hugePageBytes - 1)
	block := make([]byte, bytes+hugePageBytes)
	block = block[-uintptr(unsafe.Pointer(&block[0]))%hugePageBytes:][:bytes]
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // a kernel that declines is only slower
	return unsafe.Slice((*T)(unsafe.Pointer(&block[0])), n)
}
