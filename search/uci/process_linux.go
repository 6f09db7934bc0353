package uci

import "syscall"

// dieWithParent ends an engine even when the runner is killed outright.
func dieWithParent(attributes *syscall.SysProcAttr) {
	attributes.Pdeathsig = syscall.SIGKILL
}
