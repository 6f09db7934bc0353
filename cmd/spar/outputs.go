package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
)

// guardOutputs runs before every command. It fails if a result could not be
// kept, or would replace an input, another result or a job's record.
func guardOutputs(cmd *cobra.Command, operands []string) error {
	var jobDir string
	var outputs []*pflag.Flag
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		switch value := flag.Value.(type) {
		case folderFlag:
			jobDir = value.String()
		case outputFlag:
			if value.String() != "" && value.String() != "-" {
				outputs = append(outputs, flag)
			}
		}
	})
	for i, flag := range outputs {
		output, path := flag.Value.(outputFlag), flag.Value.String()
		for _, other := range outputs[:i] {
			if isFile(path, true) && jobfolder.SameFile(path, other.Value.String()) {
				return usagef("--%s and --%s are the same file", flag.Name, other.Name)
			}
		}
		isOwnKind := output.extensions == nil || slices.Contains(output.extensions, strings.ToLower(filepath.Ext(path)))
		if !isOwnKind && isFile(path, false) {
			return usagef("--%s %s exists and is no %s file", flag.Name, path, strings.Join(output.extensions, " or "))
		}
		if err := jobfolder.Guard(path, jobDir, output.spared(cmd, operands)...); err != nil {
			return usagef("--%s %w", flag.Name, err)
		}
		if err := safefile.CheckWritable(path); err != nil {
			return err
		}
	}
	return nil
}

// isFile reports whether path names a regular file that holds something, or,
// if orNew, one that is empty or still to be written.
func isFile(path string, orNew bool) bool {
	info, err := os.Stat(path)
	return err != nil && orNew || err == nil && info.Mode().IsRegular() && (orNew || info.Size() > 0)
}

// spared lists the files and folders that a command line names for reading, and that the output may not replace.
func (f outputFlag) spared(cmd *cobra.Command, operands []string) (inputs []string) {
	mayReplace := func(flag string) bool { return f.replaces != nil && f.replaces(flag) }
	for _, operand := range operands {
		matches, _ := filepath.Glob(operand) // What is no pattern is a name.
		for _, path := range append(matches, operand) {
			_, err := os.Stat(path)
			if err == nil && !mayReplace("") {
				inputs = append(inputs, path)
			}
		}
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		given, ok := flag.Value.(input)
		if !ok || mayReplace(flag.Name) {
			return
		}
		for _, path := range given.inputs() {
			if isFile(path, false) {
				inputs = append(inputs, path)
			}
		}
	})
	return inputs
}
