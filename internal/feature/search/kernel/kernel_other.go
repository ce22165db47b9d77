//go:build !amd64 && !arm64

package kernel

// Name says which kernels run on this processor.
func Name() string { return "plain Go" }

func tile(out []float32, outStride int, a []float32, aStride int, panel, bias []float32) {
	plainTile(out, outStride, a, aStride, panel, bias)
}

func gelu(values []float32)    { plainGELU(values) }
func softmax(scores []float32) { plainSoftmax(scores) }

func addAndNormalise(row, addend, gain, bias []float32, epsilon float32) {
	plainAddAndNormalise(row, addend, gain, bias, epsilon)
}

func dots(out []int32, rows []int8, query []int16) { plainDots(out, rows, query) }
