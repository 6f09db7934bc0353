package console

import (
	"os"

	"golang.org/x/sys/windows"
)

// takesEscapes asks a console to act on escape codes, and reports whether it will.
func takesEscapes(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return file == os.Stdin || windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
