//go:build unix && !linux

package uci

import "syscall"

// dieWithParent has no portable form here: an engine whose runner is killed
// outright learns of it from the end of its input.
func dieWithParent(*syscall.SysProcAttr) {}
