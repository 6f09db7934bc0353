package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/internal/fairy"
	"github.com/sparchess/spar/internal/gamefile"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/internal/textin"
)

// importedGame is what rules import did.
type importedGame struct {
	Variant string `json:"variant"`
	Out     string `json:"out,omitempty"`
	Text    string `json:"text,omitempty"` // if there is no Out
}

func newRulesImportCommand(con *console.Console) *cobra.Command {
	var name, out string
	cmd := &cobra.Command{
		Use:     "import FILE.ini --name NAME --out GAME.toml",
		Short:   "Turn a section of Fairy-Stockfish's variants.ini into a game file",
		Example: "  spar rules import variants.ini --name orda --out orda.toml",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case name == "":
				return usagef("--name is required: the section to import")
			case out != "" && !gamefile.IsPath(out):
				return usagef("--out must end in .toml, or --variant would not take it for a file")
			}
			game, err := importGame(args[0], name)
			if err != nil {
				return err
			}
			if out == "" {
				return con.Print(game, func(w io.Writer) { fmt.Fprint(w, game.Text) })
			}
			if err := safefile.WriteFile(out, []byte(game.Text)); err != nil {
				return err
			}
			game.Out, game.Text = out, ""
			return con.Print(game, func(w io.Writer) {
				fmt.Fprintf(w, "Wrote %s. See its rules with spar rules --variant and that path.\n", out)
			})
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "import the section `NAME`, with those that it inherits from")
	cmd.Flags().Var(outputFile(&out), "out", "write the game to `FILE` (default: standard output)")
	return cmd
}

func importGame(path, name string) (game importedGame, err error) {
	err = textin.Read(path, func(text *textin.Text) error {
		if game.Text != "" {
			return fmt.Errorf("%s holds more than one file; unpack the variants.ini", path)
		}
		variant, err := fairy.Import(path, text, name)
		if err == nil {
			game = importedGame{Variant: variant.ID(), Text: variant.Definition().Rules}
		}
		return err
	})
	return game, err
}
