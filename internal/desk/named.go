package desk

import (
	"slices"

	"github.com/firsthop/firsthop/internal/dispatch"
)

// Lists of named things: people, teams and rules.

func indexOf[T any](list []T, name string, nameOf func(T) string) int {
	return slices.IndexFunc(list, func(item T) bool { return dispatch.Key(nameOf(item)) == dispatch.Key(name) })
}

// put replaces the item of the same name, or else appends.
func put[T any](list []T, item T, nameOf func(T) string) []T {
	if i := indexOf(list, nameOf(item), nameOf); i >= 0 {
		list[i] = item
		return list
	}
	return append(list, item)
}

func remove[T any](list []T, kind, name string, nameOf func(T) string) ([]T, error) {
	i := indexOf(list, name, nameOf)
	if i < 0 {
		return nil, notFound(kind, name)
	}
	return slices.Delete(list, i, i+1), nil
}
