package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/words"
	"github.com/sparchess/spar/configs"
)

func init() { register(groupLook, newRulesCommand) }

func newRulesCommand(con *console.Console) *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Print a game's rules, with a diagram of each piece's moves",
		Example: `  spar rules --variant princes
  spar rules --variant long-rook.toml`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			variant, err := optionalVariant(cmp.Or(name, configs.DefaultVariant))
			if err != nil {
				return err
			}
			book := words.NewRulebook(variant)
			board := words.Board{Color: console.UseColor(con.Stdout)}
			return con.Print(book, func(w io.Writer) { book.Print(w, board) })
		},
	}
	addVariantFlag(cmd, &name)
	cmd.AddCommand(newRulesImportCommand(con))
	return cmd
}
