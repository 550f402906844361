package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/firsthop/firsthop/internal/learn/rankers"
	"github.com/firsthop/firsthop/internal/learn/vectors"
)

// completeFlags tells the shell what to offer for flags, which mean the same in every command that has them.
func completeFlags(root *cobra.Command) {
	var rankerNames []string
	for _, kind := range rankers.All {
		rankerNames = append(rankerNames, cobra.CompletionWithDesc(kind.Name, kind.Summary))
	}
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	offer(root, map[string]cobra.CompletionFunc{
		"ranker":     oneOf(rankerNames...),
		"vectors":    oneOf(vectors.Names()...),
		"expert":     oneOf("person", "group"),
		"date-order": oneOf("dmy", "mdy", "ymd"),
		"data":       folders,
		"encoder":    folders,
	})
}

func offer(cmd *cobra.Command, completions map[string]cobra.CompletionFunc) {
	for name, complete := range completions {
		if cmd.Flags().Lookup(name) != nil || cmd.PersistentFlags().Lookup(name) != nil {
			_ = cmd.RegisterFlagCompletionFunc(name, complete) // a flag that has its own keeps it
		}
	}
	for _, sub := range cmd.Commands() {
		offer(sub, completions)
	}
}

// oneOf offers words. After a comma, it offers those that the list lacks.
func oneOf(words ...cobra.Completion) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
		list := typed[:strings.LastIndex(typed, ",")+1]
		for _, word := range words {
			name, _, _ := strings.Cut(word, "\t")
			if strings.HasPrefix(list+name, typed) && !slices.Contains(strings.Split(list, ","), name) {
				offers = append(offers, list+word)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}
