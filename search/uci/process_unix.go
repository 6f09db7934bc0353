//go:build unix

package uci

import (
	"os"
	"syscall"
)

// ownGroup starts an engine in a process group of its own. Ctrl-C then reaches
// only the runner, which charges no loss for it, and a wrapper script can be
// killed together with its children.
func ownGroup() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(attributes)
	return attributes
}

func killGroup(leader *os.Process) error {
	return syscall.Kill(-leader.Pid, syscall.SIGKILL)
}
