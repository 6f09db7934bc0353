package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
)

func addBucketFlags(cmd *cobra.Command, royal *[]int, outputs *int) {
	cmd.Flags().Var(bucketList{royal}, "royal-buckets",
		"`LIST` of the network's bucket for each royal square of the left half, rank by rank from a1, or none")
	cmd.Flags().IntVar(outputs, "output-buckets", *outputs, "give the network `N` outputs, chosen by the number of pieces")
}

// bucketList is a flag that takes a list as source code or a config has it.
type bucketList struct{ list *[]int }

func (bucketList) Type() string { return "list" }

func (b bucketList) String() string { return strings.Trim(fmt.Sprint(*b.list), "[]") }

func (b bucketList) Set(text string) error {
	*b.list = nil
	if text == "none" {
		return nil
	}
	separates := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	for field := range strings.FieldsFuncSeq(strings.Trim(text, "[]"), separates) {
		bucket, err := strconv.Atoi(field)
		if err != nil {
			return errors.New("want whole numbers with commas between them, or none")
		}
		*b.list = append(*b.list, bucket)
	}
	return nil
}
