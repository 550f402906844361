package kernel

import (
	"runtime"
	"unsafe"
)

// Prefetch starts to bring s into the cache, so that other work can go on meanwhile.
func Prefetch[T any](s []T) {
	if len(s) > 0 {
		prefetch(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0]))))
	}
}

func prefetch(memory []byte) {
	if active.lanes > 0 {
		active.prefetch(&memory[0], len(memory))
		return
	}
	const line = 64
	sum := memory[len(memory)-1]
	for at := 0; at < len(memory); at += line {
		sum += memory[at]
	}
	runtime.KeepAlive(sum)
}
