package uci

import (
	"os"
	"syscall"
)

// ownGroup starts an engine in a process group of its own. Ctrl-C then reaches
// only the runner, which charges no loss for it.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(leader *os.Process) error {
	return leader.Kill()
}
