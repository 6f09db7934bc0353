package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// This file holds the flags that mean the same on every command.

// addVariantFlag adds --variant. It stays empty unless given, so that a command
// can take the game from its config or its input.
func addVariantFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().Var(inputFile(name), "variant",
		"`GAME` to play: "+
			"quangtrung, princes (+doublestep, +shortboat, +sixpoint), chess (+960) or a .toml file "+
			"(default: what the input says, or quangtrung)")
}

// addConfigFlag adds --config. Load the config inside flagsWin.
func addConfigFlag(cmd *cobra.Command, source *string) {
	cmd.Flags().Var(inputFile(source), "config", "settings from a TOML `FILE` or a preset; flags win over it")
}

// addWeightsFlag adds --weights, whose default is what source holds.
func addWeightsFlag(cmd *cobra.Command, source *string) {
	cmd.Flags().Var(inputFile(source), "weights", "evaluation weights: a `FILE`, network, tuned or material")
}

// addSeedFlag adds --seed, and leaves seed nil unless it is given: a resumed
// run then keeps the seed that it recorded, and a new one draws its own.
func addSeedFlag(cmd *cobra.Command, seed **uint64) {
	// TOML's integers are signed.
	cmd.Flags().Var(optional(seed, 0, math.MaxInt64, " from 0 to 2^63-1"), "seed",
		"seed `N` that makes the run repeatable (default: drawn and recorded)")
}

// numberFlag is a whole number within a range, which the error puts in words.
type numberFlag[N int | uint64] struct {
	get         func() *N // nil while unset
	set         func(N)
	least, most int64
	words       string
}

// optional returns a flag whose variable stays nil unless it is given.
func optional[N int | uint64](value **N, least, most int64, words string) numberFlag[N] {
	return numberFlag[N]{func() *N { return *value }, func(n N) { *value = &n }, least, most, words}
}

func (numberFlag[N]) Type() string { return "int" }

func (f numberFlag[N]) String() string {
	if f.get() == nil {
		return ""
	}
	return fmt.Sprint(*f.get())
}

func (f numberFlag[N]) Set(text string) error {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < f.least || n > f.most {
		return errors.New("want a whole number" + f.words)
	}
	f.set(N(n))
	return nil
}

// addWorkersFlag adds --workers, and sets workers to its default, all cores.
func addWorkersFlag(cmd *cobra.Command, workers *int) {
	*workers = runtime.GOMAXPROCS(0)
	cmd.Flags().Var(workersFlag(workers), "workers", "use `N` cores")
}

func workersFlag(workers *int) numberFlag[int] {
	return numberFlag[int]{
		func() *int { return workers }, func(n int) { *workers = n }, 1, maxWorkers,
		fmt.Sprint(" from 1 to ", maxWorkers),
	}
}

// maxWorkers is far above any machine's cores, and stops a slip of the finger
// from exhausting memory.
const maxWorkers = 4096

// flagsWin calls load, which may overwrite the variables that cmd's flags are
// bound to, and then puts back the value of every flag that the user gave. So a
// command binds its flags straight to its settings and loads a config over them.
func flagsWin(cmd *cobra.Command, load func() error) error {
	var restores []func() error
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			given := slices.Clone(list.GetSlice())
			restores = append(restores, func() error { return list.Replace(given) })
			return
		}
		given := flag.Value.String()
		restores = append(restores, func() error { return flag.Value.Set(given) })
	})
	err := load()
	for _, restore := range restores {
		err = cmp.Or(err, restore())
	}
	return err
}
