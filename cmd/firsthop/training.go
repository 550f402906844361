package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/internal/learn/vectors"
)

// trainingFlags belong to every command that trains. The ranker and its vectors are left
// to each command, as backtest takes lists of them.
type trainingFlags struct{ options firsthop.Options }

func (f *trainingFlags) register(cmd *cobra.Command) {
	cmd.Flags().Func("param", "set a ranker's parameter, as `NAME=VALUE`; may be repeated", f.setParam)
	cmd.Flags().Uint64Var(&f.options.Seed, "seed", 0, "fixes every random choice")
	cmd.Flags().StringVar(&f.options.Extend, "extend", "", "start word2vec or fasttext vectors from this .vec `file`")
	cmd.Flags().StringVar(&f.options.Encoder, "encoder", "",
		"the `model` of the bert vectors: a folder, or a Hugging Face name to download (default "+vectors.DefaultEncoder+")")
	cmd.Flags().BoolVar(&f.options.Frozen, "frozen", false, "do not adapt the encoder of the bert vectors to the history")
}

// checkVectors refuses a flag that none of the chosen vectors would read.
func (f *trainingFlags) checkVectors(chosen ...string) error {
	switch {
	case (f.options.Encoder != "" || f.options.Frozen) && !slices.Contains(chosen, "bert"):
		return fmt.Errorf("%w: --encoder and --frozen need --vectors bert", errUsage)
	case f.options.Extend != "" && !slices.Contains(chosen, "word2vec") && !slices.Contains(chosen, "fasttext"):
		return fmt.Errorf("%w: --extend needs --vectors word2vec or fasttext", errUsage)
	}
	return nil
}

func (f *trainingFlags) setParam(settings string) error {
	if f.options.Params == nil {
		f.options.Params = map[string]float64{}
	}
	for setting := range strings.SplitSeq(settings, ",") {
		name, values, err := parseSetting(setting)
		if err != nil {
			return err
		}
		f.options.Params[name] = values[0]
	}
	return nil
}

// parseSetting reads NAME=NUMBER,NUMBER...
func parseSetting(setting string) (name string, values []float64, err error) {
	name, list, found := strings.Cut(setting, "=")
	if !found || name == "" {
		return "", nil, fmt.Errorf("%q is not NAME=VALUE", setting)
	}
	for text := range strings.SplitSeq(list, ",") {
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(value) {
			return "", nil, fmt.Errorf("%s must be a number, not %q", name, text)
		}
		values = append(values, value)
	}
	return name, values, nil
}

func vectorNames() string { return strings.Join(vectors.Names(), ", ") }

func rankersHelp() string {
	var help strings.Builder
	help.WriteString("Rankers:")
	for _, kind := range rankers.All {
		fmt.Fprintf(&help, "\n  %-9s%s", kind.Name, kind.Summary)
	}
	return help.String()
}
