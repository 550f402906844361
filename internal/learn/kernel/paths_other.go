//go:build !amd64

package kernel

func assemblyPaths() []*path { return nil }
