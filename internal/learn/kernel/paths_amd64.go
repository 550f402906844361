package kernel

import "golang.org/x/sys/cpu"

func assemblyPaths() []*path {
	var found []*path
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW {
		found = append(found, &path{
			name: "AVX-512", lanes: 16, rowDots: rowDotsAVX2, prefetch: prefetchAVX2, above: aboveAVX2, fixRuns: fixRunsAVX2,
			fixedMul: fixedMulAVX512, normalCDF: normalCDFAVX512, addFromRows: addFromRowsAVX512, addToRows: addToRowsAVX512,
			matMul:       [...]matMulFunc{matMul1AVX512, matMul2AVX512},
			convolveFold: convolveFoldAVX512,
			kMax: [...]kMaxFunc{
				kMax1AVX512, kMax2AVX512, kMax3AVX512, kMax4AVX512, kMax5AVX512, kMax6AVX512, kMax7AVX512, kMax8AVX512,
			},
			closeness: closenessAVX512, closenessBackward: closenessBackwardAVX512,
		})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		found = append(found, &path{
			name: "AVX2", lanes: 8, rowDots: rowDotsAVX2, prefetch: prefetchAVX2, above: aboveAVX2, fixRuns: fixRunsAVX2,
			fixedMul: fixedMulAVX2, normalCDF: normalCDFAVX2, addFromRows: addFromRowsAVX2, addToRows: addToRowsAVX2,
			matMul:       [...]matMulFunc{matMul1AVX2, matMul2AVX2},
			convolveFold: convolveFoldAVX2,
			kMax: [...]kMaxFunc{
				kMax1AVX2, kMax2AVX2, kMax3AVX2, kMax4AVX2, kMax5AVX2, kMax6AVX2, kMax7AVX2, kMax8AVX2,
			},
			closeness: closenessAVX2, closenessBackward: closenessBackwardAVX2,
		})
	}
	return found
}
