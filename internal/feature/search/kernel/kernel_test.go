package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func numbers(random *rand.Rand, count int, spread float64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(spread * random.NormFloat64())
	}
	return values
}

func expectClose(t *testing.T, what string, got float32, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 5e-5*max(math.Abs(want), 1)) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestMultiply(t *testing.T) {
	t.Log("kernels:", Name())
	random := rand.New(rand.NewPCG(1, 1))
	var packed Packed
	for range 60 {
		rows, depth, width := 1+random.IntN(20), 1+random.IntN(70), 1+random.IntN(50)
		tall, wide := RoundUp(rows, TileRows), RoundUp(width, Lanes)
		a := Matrix{numbers(random, tall*(depth+3), 1), depth + 3}
		b := Matrix{numbers(random, width*depth, 1), depth}
		bias := numbers(random, wide, 1)
		out := Matrix{slices.Repeat([]float32{42}, tall*(wide+1)), wide + 1}
		packed.PackTransposed(b, depth, width)
		Multiply(out, a, rows, &packed, bias)
		plain := make([]float32, TileRows*Lanes)
		plainTile(plain, Lanes, a.Data, a.Stride, packed.panels[:Lanes*depth], bias)
		for row := range rows {
			for column := range wide {
				want := float64(bias[column])
				for k := 0; k < depth && column < width; k++ {
					want += float64(a.Data[row*a.Stride+k]) * float64(b.Data[column*depth+k])
				}
				expectClose(t, Name(), out.Data[row*out.Stride+column], want)
				if row < TileRows && column < Lanes {
					expectClose(t, "plain", plain[row*Lanes+column], want)
				}
			}
			expectClose(t, "the number after a row", out.Data[row*out.Stride+wide], 42)
		}
	}
}

func TestGELU(t *testing.T) {
	values := append(numbers(rand.New(rand.NewPCG(2, 2)), 63*Lanes+12, 3), 0, -1e4, 1e4, -80)
	for name, apply := range map[string]func([]float32){Name(): GELU, "plain": plainGELU} {
		got := slices.Clone(values)
		apply(got)
		for i, x := range values {
			expectClose(t, name, got[i], float64(x)*(1+math.Erf(float64(x)/math.Sqrt2))/2)
		}
	}
}

func TestSoftmax(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, spread := range []float64{0, 1, 5, 100} {
		scores := append(numbers(random, 3*Lanes-1, spread), -1e30)
		var sum float64
		for _, score := range scores {
			sum += math.Exp(float64(score))
		}
		for name, apply := range map[string]func([]float32){Name(): Softmax, "plain": plainSoftmax} {
			got := slices.Clone(scores)
			apply(got)
			for i, score := range scores {
				expectClose(t, name, 1000*got[i], 1000*math.Exp(float64(score))/sum)
			}
		}
	}
}

func TestAddAndNormalise(t *testing.T) {
	const n = 5 * Lanes
	random := rand.New(rand.NewPCG(4, 4))
	row, addend, gain, bias := numbers(random, n, 3), numbers(random, n, 1), numbers(random, n, 1), numbers(random, n, 1)
	var mean, square float64
	for i := range row {
		sum := float64(row[i] + addend[i])
		mean, square = mean+sum/n, square+sum*sum/n
	}
	for name, apply := range map[string]func(_, _, _, _ []float32, _ float32){Name(): AddAndNormalise, "plain": plainAddAndNormalise} {
		got := slices.Clone(row)
		apply(got, addend, gain, bias, 0.5)
		for i := range row {
			expectClose(t, name, got[i], (float64(row[i]+addend[i])-mean)/math.Sqrt(square-mean*mean+0.5)*float64(gain[i])+float64(bias[i]))
		}
	}
}

func TestDots(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for _, width := range []int{16, 48, 384, 2048} {
		rows, query := make([]int8, 7*width), make([]int16, width)
		Quantise(rows, numbers(random, len(rows), 1), math.MaxInt8)
		Quantise(query, numbers(random, width, 1), QueryRange)
		got, want := make([]int32, 7), make([]int32, 7)
		Dots(got, rows, query)
		plainDots(want, rows, query)
		if !slices.Equal(got, want) {
			t.Errorf("at width %d: got %v, want %v", width, got, want)
		}
		Dots(got[:1], slices.Repeat([]int8{-127}, width), slices.Repeat([]int16{QueryRange}, width))
		if int(got[0]) != -127*QueryRange*width {
			t.Errorf("at width %d, the largest sum is %d", width, got[0])
		}
	}
}
