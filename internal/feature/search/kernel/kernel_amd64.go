package kernel

import (
	"math"

	"golang.org/x/sys/cpu"
)

func hasAVX2() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

// Name says which kernels run on this processor.
func Name() string {
	if hasAVX2() {
		return "AVX2"
	}
	return "plain Go"
}

func tile(out []float32, outStride int, a []float32, aStride int, panel, bias []float32) {
	if hasAVX2() {
		tileAVX2(out, outStride, a, aStride, panel, bias)
	} else {
		plainTile(out, outStride, a, aStride, panel, bias)
	}
}

func gelu(values []float32) {
	if hasAVX2() {
		geluAVX2(values, &[...]float32{erf6, erf5, erf4, erf3, erf2, erf1, 1, 0.5})
	} else {
		plainGELU(values)
	}
}

func softmax(scores []float32) {
	if hasAVX2() {
		softmaxAVX2(scores, &[...]float32{1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, leastExponent, math.Log2E, math.Ln2})
	} else {
		plainSoftmax(scores)
	}
}

func addAndNormalise(row, addend, gain, bias []float32, epsilon float32) {
	if hasAVX2() {
		addAndNormaliseAVX2(row, addend, gain, bias, epsilon, float32(len(row)))
	} else {
		plainAddAndNormalise(row, addend, gain, bias, epsilon)
	}
}

func dots(out []int32, rows []int8, query []int16) {
	if hasAVX2() {
		dotsAVX2(out, rows, query)
	} else {
		plainDots(out, rows, query)
	}
}

//go:noescape
func tileAVX2(out []float32, outStride int, a []float32, aStride int, panel, bias []float32)

//go:noescape
func geluAVX2(values []float32, constants *[8]float32)

//go:noescape
func softmaxAVX2(scores []float32, constants *[9]float32)

//go:noescape
func addAndNormaliseAVX2(row, addend, gain, bias []float32, epsilon, count float32)

//go:noescape
func dotsAVX2(out []int32, rows []int8, query []int16)
