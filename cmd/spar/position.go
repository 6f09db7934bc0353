package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/play"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/rules"
)

// optionalVariant returns the variant that --variant names, or nil if it is empty.
func optionalVariant(name string) (*rules.Variant, error) {
	if name == "" {
		return nil, nil
	}
	variant, err := rules.LoadVariant(name)
	if err != nil {
		return nil, usagef("--variant: %w", err)
	}
	return variant, nil
}

// positionFlags are --variant, --fen and --moves, which together name a position.
type positionFlags struct {
	variant, fen, moves string
}

func (f *positionFlags) add(cmd *cobra.Command) {
	addVariantFlag(cmd, &f.variant)
	cmd.Flags().StringVar(&f.fen, "fen", "", "start from the position `FEN` (default: the game's start)")
	cmd.Flags().StringVar(&f.moves, "moves", "", "play `MOVES` first, in SAN or coordinates, such as \"c3d4 f6e5\"")
}

// game returns the game that the flags describe.
func (f *positionFlags) game() (*rules.Game, error) {
	variant, err := optionalVariant(cmp.Or(f.variant, configs.DefaultVariant))
	if err != nil {
		return nil, err
	}
	return f.gameOf(variant)
}

func (f *positionFlags) gameOf(variant *rules.Variant) (*rules.Game, error) {
	start := variant.Start()
	if f.fen != "" {
		var err error
		start, err = variant.ParseFEN(f.fen)
		if err != nil {
			return nil, usagef("--fen: %w", err)
		}
	}
	game := rules.NewGame(start)
	if err := play.Line(game, f.moves); err != nil {
		return nil, usagef("--moves: %w", err)
	}
	return game, nil
}
