package memory

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Available returns how many bytes the process may take: the least of
// GOMEMLIMIT, the container's limit, the machine's memory and, on Linux, the
// part of it that other programs leave.
func Available() int64 {
	least := uint64(debug.SetMemoryLimit(-1))
	for _, source := range []func() (uint64, error){memlimit.FromCgroup, memlimit.FromSystem, unclaimed} {
		if bytes, err := source(); err == nil {
			least = min(least, bytes)
		}
	}
	return int64(least)
}

// unclaimed counts the page cache in, which the kernel gives up when asked.
func unclaimed() (uint64, error) {
	info, err := os.ReadFile("/proc/meminfo")
	if err != nil {
		return 0, err
	}
	_, figure, _ := strings.Cut(string(info), "MemAvailable:")
	var kilobytes uint64
	_, err = fmt.Sscan(figure, &kilobytes)
	return kilobytes << 10, err
}

// CollectOften suits a large heap that is mostly data which holds no pointers
// and never dies. Collecting then costs little, and keeps the peak near its size.
func CollectOften() (restore func()) {
	const percent = 10
	before := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(before) }
}
