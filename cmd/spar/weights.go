package main

import (
	"fmt"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sparchess/spar/cmd/spar/internal/console"
	"github.com/sparchess/spar/cmd/spar/internal/report/weights"
	"github.com/sparchess/spar/configs"
	"github.com/sparchess/spar/eval"
	"github.com/sparchess/spar/internal/safefile"
)

func init() { register(groupLook, newWeightsCommand) }

func newWeightsCommand(con *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "weights",
		Short: "Show, compare, export and import evaluation weights",
		Long:  "Show, compare, export and import evaluation weights. WEIGHTS is a file, network, tuned or material.",
	}
	cmd.AddCommand(newWeightsShowCommand(con), newWeightsDiffCommand(con))
	cmd.AddCommand(newWeightsExportCommand(con), newWeightsImportCommand(con))
	return cmd
}

// addWeightsOperand lets cmd name its weights by an argument or by --weights,
// and returns the function that loads them.
func addWeightsOperand(cmd *cobra.Command, con *console.Console) func(args []string) (*eval.Weights, error) {
	variant, source := "", configs.Tuned
	cmd.Args = cobra.MaximumNArgs(1)
	addVariantFlag(cmd, &variant)
	addWeightsFlag(cmd, &source)
	return func(args []string) (*eval.Weights, error) {
		if len(args) == 0 {
			return weightsFor(con, source, variant)
		}
		if cmd.Flags().Changed("weights") {
			return nil, usagef("name the weights once: as an argument or with --weights")
		}
		return weightsFor(con, args[0], variant)
	}
}

func newWeightsShowCommand(con *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show [WEIGHTS]",
		Short:   "Print piece values, terms and square tables",
		Example: "  spar weights show runs/quangtrung/best.toml\n  spar weights show --variant princes",
	}
	load := addWeightsOperand(cmd, con)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		w, err := load(args)
		if err != nil {
			return err
		}
		sheet := weights.NewSheet(w)
		return con.Print(sheet, sheet.Print)
	}
	return cmd
}

func newWeightsDiffCommand(con *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "diff OLD NEW",
		Short:   "Print the new weights minus the old",
		Example: "  spar weights diff material runs/quangtrung/best.toml",
		Args:    cobra.ExactArgs(2),
	}
	var variant string
	addVariantFlag(cmd, &variant)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		// A file tells the game that a name such as "tuned" then stands for.
		order := []int{0, 1}
		if configs.IsNamed(args[0]) {
			order = []int{1, 0}
		}
		var sets [2]*eval.Weights
		for _, i := range order {
			var err error
			if sets[i], err = weightsFor(con, args[i], variant); err != nil {
				return err
			}
			variant = sets[i].Variant.ID()
		}
		diff, err := weights.NewDiff(sets[0], sets[1])
		if err != nil {
			return err
		}
		return con.Print(diff, diff.Print)
	}
	return cmd
}

func newWeightsExportCommand(con *console.Console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [WEIGHTS]",
		Short: "Write weights as Go, C or JSON tables, or a network in bullet's layout",
		Example: "  spar weights export runs/quangtrung/best.toml --out weights.h\n" +
			"  spar weights export --variant chess --format go --merge",
	}
	load := addWeightsOperand(cmd, con)
	var options weights.ExportOptions
	var out string
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.Format), "format", "",
		"`FORMAT`: go, c, json, toml or bullet (default: by the ending of --out)")
	staysTOML := func(string) bool {
		format := cmd.Flag("format").Value.String()
		return format == "" || strings.EqualFold(format, "toml")
	}
	flags.Var(outputFile(&out).replacing(staysTOML), "out", "write to `FILE` instead of standard output")
	flags.StringVar(&options.Package, "package", "weights", "`NAME` of the package for Go")
	flags.BoolVar(&options.Merge, "merge", false, "add each piece's value into its square table")

	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if options.Format, err = weightsFormat(options.Format, out); err != nil {
			return err
		}
		if options.Format == weights.Bullet && out == "" {
			return usagef("--format bullet is binary, so it needs --out")
		}
		if !token.IsIdentifier(options.Package) || options.Package == "_" {
			return usagef("--package %q is no Go identifier", options.Package)
		}
		w, err := load(args)
		if err != nil {
			return err
		}
		text, err := weights.Export(w, options)
		if err != nil {
			return err
		}
		if options.Format == weights.Bullet && w.Network.Shape().HasBuckets() {
			shape := w.Network.Shape()
			con.Note(fmt.Sprintf("The file does not state its shape, which is %d hidden neurons with %s",
				shape.Hidden, bucketFlags(shape)))
		}
		return deliverWeights(con, text, options.Format, out)
	}
	return cmd
}

func newWeightsImportCommand(con *console.Console) *cobra.Command {
	var (
		out           string
		royalBuckets  []int
		outputBuckets int
		force         bool
	)
	cmd := &cobra.Command{
		Use:   "import FILE --out FILE",
		Short: "Read a chess network in bullet's layout",
		Example: "  spar weights import quantised.bin --out mine.net\n" +
			"  spar weights import quantised.bin --output-buckets 8 --out mine.net",
		Args:    cobra.ExactArgs(1),
		PreRunE: func(*cobra.Command, []string) error { return requireOut(out) },
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := weights.LoadBullet(args[0], royalBuckets, outputBuckets)
			if err != nil {
				return blameFlag(cmd, err)
			}
			w.Note = weights.ImportNote + filepath.Base(args[0]) + "."
			if doubt := weights.Doubt(w); doubt != "" && force {
				con.Warn(args[0] + ": " + doubt)
			} else if doubt != "" {
				return fmt.Errorf("%s: %s; if it has been read rightly, add --force", args[0], doubt)
			}
			return deliverWeights(con, w.Marshal(), weights.Bullet, out)
		},
	}
	cmd.Flags().Var(outputFile(&out), "out", "write Spar's network to `FILE`")
	addBucketFlags(cmd, &royalBuckets, &outputBuckets)
	cmd.Flags().BoolVar(&force, "force", false, "import a network even if it seems to have been misread")
	return cmd
}

// weightsFormat returns the format that was asked for, or that out's name implies.
func weightsFormat(given weights.Format, out string) (weights.Format, error) {
	format := weights.Format(strings.ToLower(string(given)))
	if given == "" {
		format = weights.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(out), ".")))
	}
	switch {
	case format == "h":
		return weights.C, nil
	case slices.Contains([]weights.Format{weights.Go, weights.C, weights.JSON, weights.TOML, weights.Bullet}, format):
		return format, nil
	case given == "":
		return "", usagef("--format is required: go, c, json, toml or bullet")
	default:
		return "", usagef("--format must be go, c, json, toml or bullet, not %q", given)
	}
}

func deliverWeights(con *console.Console, text []byte, format weights.Format, out string) error {
	result := struct {
		Format weights.Format `json:"format"`
		Out    string         `json:"out,omitempty"`
		Text   string         `json:"text,omitempty"`
	}{Format: format, Out: out}
	if out == "" {
		result.Text = string(text)
		return con.Print(result, func(w io.Writer) { fmt.Fprint(w, result.Text) })
	}
	if err := safefile.WriteFile(out, text); err != nil {
		return err
	}
	return con.Print(result, func(w io.Writer) { fmt.Fprintf(w, "Wrote %s\n", out) })
}
