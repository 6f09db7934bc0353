package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/internal/nnue"
)

func addBucketFlags(cmd *cobra.Command, royal *[]int, outputs *int) {
	cmd.Flags().Var(bucketList{royal}, "royal-buckets",
		"`LIST` of the network's bucket for each royal square of the left half, rank by rank from a1")
	cmd.Flags().IntVar(outputs, "output-buckets", *outputs,
		"give the network `N` outputs, chosen by the number of pieces")
}

// bucketFlags returns the flags that ask for the buckets of a shape.
func bucketFlags(shape nnue.Shape) string {
	list := strings.ReplaceAll(bucketList{&shape.RoyalBuckets}.String(), " ", ",")
	return fmt.Sprintf("--royal-buckets %s --output-buckets %d", list, max(shape.OutputBuckets, 1))
}

const noBuckets = "none"

// bucketList is a flag that takes a list as source code or a config has it.
type bucketList struct{ list *[]int }

func (bucketList) Type() string { return "list" }

func (b bucketList) String() string {
	if len(*b.list) == 0 {
		return noBuckets
	}
	return strings.Trim(fmt.Sprint(*b.list), "[]")
}

func (b bucketList) Set(text string) error {
	*b.list = nil
	if text == noBuckets {
		return nil
	}
	separates := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	fields := strings.FieldsFunc(strings.Trim(text, "[]"), separates)
	bad := errors.New("want whole numbers with commas between them, or none")
	if len(fields) == 0 {
		return bad
	}
	for _, field := range fields {
		bucket, err := strconv.Atoi(field)
		if err != nil {
			return bad
		}
		*b.list = append(*b.list, bucket)
	}
	return nil
}
