package text

// Hash is FNV-1a, continued from a seed. Models store hashes, so it must never change.
func Hash(seed uint64, s string) uint64 {
	h := seed ^ 14695981039346656037
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}
