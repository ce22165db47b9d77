package kernel

// Name says which kernels run on this processor. Every arm64 has NEON.
func Name() string { return "NEON" }

//go:noescape
func tile(out []float32, outStride int, a []float32, aStride int, panel, bias []float32)

//go:noescape
func dots(out []int32, rows []int8, query []int16)

func gelu(values []float32)    { plainGELU(values) }
func softmax(scores []float32) { plainSoftmax(scores) }

func addAndNormalise(row, addend, gain, bias []float32, epsilon float32) {
	plainAddAndNormalise(row, addend, gain, bias, epsilon)
}
