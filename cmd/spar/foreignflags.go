package main

import (
	"errors"
	"regexp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// This file recognises a command line that was written for fastchess or cutechess.

const foreignAdvice = `write --engine cmd=PROGRAM,name=NAME with two dashes and commas; ` +
	`the table "From fastchess and cutechess" in docs/tournaments.md translates their other flags`

var (
	foreignFlags = []string{
		"engine", "each", "games", "rounds", "repeat", "concurrency", "openings", "sprt", "pgnout", "draw", "resign",
		"maxmoves", "tournament", "variant", "srand", "recover", "ratinginterval", "log", "strict",
	}
	loosePair = regexp.MustCompile(`^[\w. ]+=`)
)

// explainForeignFlag returns nil unless err is about one of those programs' flags.
func explainForeignFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	takesEngines := !cmd.HasParent() || cmd.Flag("engine") != nil
	if !ok || !takesEngines || !slices.Contains(foreignFlags, unknown.GetSpecifiedShortnames()) {
		return nil
	}
	return usagef("-%s is a flag of fastchess and cutechess; %s", unknown.GetSpecifiedShortnames(), foreignAdvice)
}

// noLoosePairs is cobra.NoArgs for a command that takes --engine.
func noLoosePairs(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && loosePair.MatchString(args[0]) {
		return usagef("%s stands alone, as it would for fastchess or cutechess; %s", args[0], foreignAdvice)
	}
	return cobra.NoArgs(cmd, args)
}
