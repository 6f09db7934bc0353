package main

import "strings"

// This file holds the flags that name files. Their types tell guardOutputs what a command reads and writes.

// An input is a flag that may name files that the command reads.
type input interface{ inputs() []string }

// text is the value of a flag of one word.
type text struct{ value *string }

func (text) Type() string     { return "string" }
func (t text) String() string { return *t.value }

func (t text) Set(value string) error { //nolint:unparam // pflag.Value asks for the error.
	*t.value = value
	return nil
}

type (
	inputFlag  struct{ text } // a file, or a name that stands for one
	specFlag   struct{ text } // an engine, whose pairs may name files
	folderFlag struct{ text } // the folder of a job

	// outputFlag is a file that the command writes.
	outputFlag struct {
		text
		// replaces reports whether it is a new version of the file that a flag,
		// or for "" an operand, names. It may be nil.
		replaces func(flag string) bool
		// extensions, if any, are the only kinds of file that it overwrites.
		extensions []string
	}
)

func inputFile(path *string) inputFlag   { return inputFlag{text{path}} }
func engineSpec(spec *string) specFlag   { return specFlag{text{spec}} }
func jobFolder(dir *string) folderFlag   { return folderFlag{text{dir}} }
func outputFile(path *string) outputFlag { return outputFlag{text: text{path}} }

func (f outputFlag) replacing(replaces func(flag string) bool) outputFlag {
	f.replaces = replaces
	return f
}

func (f outputFlag) only(extensions ...string) outputFlag {
	f.extensions = extensions
	return f
}

func (f inputFlag) inputs() []string { return []string{*f.value} }

func (f specFlag) inputs() []string {
	return append(strings.FieldsFunc(*f.value, func(r rune) bool { return r == ',' || r == '=' }), *f.value)
}

// A listFlag is an input that may be repeated.
type listFlag[Item input] struct {
	values *[]string
	item   func(*string) Item
}

func repeated[Item input](item func(*string) Item, values *[]string) listFlag[Item] {
	return listFlag[Item]{values, item}
}

func (listFlag[Item]) Type() string             { return "stringArray" }
func (f listFlag[Item]) String() string         { return strings.Join(*f.values, " ") }
func (f listFlag[Item]) Set(value string) error { return f.Append(value) }
func (f listFlag[Item]) GetSlice() []string     { return *f.values }

func (f listFlag[Item]) Append(value string) error { return f.Replace(append(*f.values, value)) }

func (f listFlag[Item]) Replace(values []string) error {
	*f.values = values
	return nil
}

func (f listFlag[Item]) inputs() (all []string) {
	for _, value := range *f.values {
		all = append(all, f.item(&value).inputs()...)
	}
	return all
}
