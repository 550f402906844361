// Package kernel holds the arithmetic that the networks spend their time in, and is the only home
// of assembly. It takes the widest path that the CPU has: AVX-512, AVX2, or a portable one,
// which its library vectorises on arm64. Kernels run on the calling goroutine and do not allocate.
package kernel

//go:generate go run -C gen . -out ../generated_amd64.s -stubs ../generated_amd64.go -pkg kernel

// path is one instruction set's kernels. gen/ says what each does.
type path struct {
	fixedMul               func(c *float32, cRow int, a *byte, aRow int, b *uint32, rows, runs int, next *uint32)
	fixRuns                func(runs *byte, values *float32, count int, perLength, perPair, tiny float32)
	normalCDF              func(dst, src *float32, vectors int, p, q *float32)
	addFromRows, addToRows func(vector, table *float32, cols int, rows *uint32, weights *float32, count int)
	rowDots                func(dots, table *float32, rows, cols int, vector *float32, floor float32)
	prefetch               func(first *byte, size int)
	above                  func(masks *uint64, values *int16, count, floor int)

	name  string
	lanes int // floats in a vector; 0 on the portable path, which has none of the functions

	matMul            [2]matMulFunc // by vectors in a panel
	convolveFold      func(strip, firsts, x *float32, xRow, half int, offsets *int, taps int, filter *float32, tiles int)
	kMax              [8]kMaxFunc // by k
	closeness         func(squares *float32, vectors int, floor float32)
	closenessBackward func(gradient, closeness *float32, vectors int, limit float32)
}

type (
	matMulFunc = func(c *float32, cRow int, a *float32, aRow, aCol int, b *float32, bRow, rows, depth, add int)
	kMaxFunc   = func(values *float32, places *int32, outRow int, strip *float32, positions int)
)

const (
	// tileRows is the number of rows that the assembly works on at once.
	tileRows = 6
	// widest is the number of floats in the widest vector.
	widest = 16
)

var (
	// paths holds those that this CPU can run, the widest first.
	paths  = append(assemblyPaths(), &path{name: "portable"})
	active = paths[0]
)

// EachPath runs a test on each path that this CPU has. Nothing else may use a kernel meanwhile,
// and a [Packed] serves only the path that packed it.
func EachPath(test func(name string)) {
	defer func() { active = paths[0] }()
	for _, active = range paths {
		test(active.name)
	}
}

// Whole rounds a number of columns up to whole vectors, which [MatMul] fills fastest.
func Whole(cols int) int { return roundUp(cols, max(active.lanes, 1)) }

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// Grow returns s with length n and any contents, and allocates only if s is too small.
func Grow[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/8)
	}
	return s[:n]
}
