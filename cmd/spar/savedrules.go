package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/rules"
)

// keepSavedRules lets a job go on by the command that began it, though its game file is
// now read as other rules. It makes --variant ask for the reading that the folder has.
func keepSavedRules(cmd *cobra.Command, con *console.Console) error {
	out, variant := cmd.Flag("out"), cmd.Flag("variant")
	if out == nil || variant == nil || !out.Changed {
		return nil
	}
	dir := out.Value.String()
	state := jobState(dir)
	if state == nil {
		return nil
	}
	sources := flagValues(variant)
	if config := cmd.Flag("config"); config != nil && !variant.Changed {
		loaded, _ := configs.Load(config.Value.String()) // the command reports a bad one
		sources = []string{loaded.Variant}
	}
	kept := false
	for i, source := range sources {
		former := gamefile.FormerSource(source)
		if former != source && !holdsRules(state, source) && holdsRules(state, former) {
			sources[i], kept = former, true
			con.Warn(fmt.Sprintf("%s keeps the rules that it began with, as revision 1 of the notation read %s; "+
				"choose another folder for the rules and values that the file has today", dir, source))
		}
	}
	if !kept {
		return nil
	}
	if list, ok := variant.Value.(pflag.SliceValue); ok {
		variant.Changed = true
		return list.Replace(sources)
	}
	return cmd.Flags().Set("variant", sources[0])
}

// jobState returns the record of the job in a folder, or nil if there is none.
func jobState(dir string) []byte {
	kinds := []*jobfolder.Kind{jobfolder.Dataset, jobfolder.Tournament, jobfolder.SPSA, jobfolder.Study, jobfolder.Run}
	for _, kind := range kinds {
		if state, err := os.ReadFile(filepath.Join(dir, kind.State)); err == nil {
			return state
		}
	}
	return nil
}

// holdsRules reports whether a job's record has the hash of a game file's rules.
func holdsRules(state []byte, source string) bool {
	game, err := rules.LoadVariant(source)
	return err == nil && bytes.Contains(state, fmt.Appendf(nil, "%q", game.Definition().RulesHash))
}
