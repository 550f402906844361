package main

import "runtime/debug"

// release is the version of this source. packaging/release reads it from this line.
const release = "0.1.0"

// version is the release, with the commit if the build recorded one: 0.1.0+1a2b3c4.
func version() string {
	var commit, changed string
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			switch {
			case setting.Key == "vcs.revision":
				commit = "+" + setting.Value[:min(7, len(setting.Value))]
			case setting.Key == "vcs.modified" && setting.Value == "true":
				changed = ".modified"
			}
		}
	}
	if commit == "" {
		return release
	}
	return release + commit + changed
}
