package kernel

import "math"

func plainTile(out []float32, outStride int, a []float32, aStride int, panel, bias []float32) {
	depth := len(panel) / Lanes
	for row := range TileRows {
		from := a[row*aStride:][:depth]
		for lane := 0; lane < Lanes; lane += 8 {
			s := bias[lane:][:8]
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			for k, x := range from {
				b := (*[8]float32)(panel[k*Lanes+lane:])
				s0, s1, s2, s3 = s0+x*b[0], s1+x*b[1], s2+x*b[2], s3+x*b[3]
				s4, s5, s6, s7 = s4+x*b[4], s5+x*b[5], s6+x*b[6], s7+x*b[7]
			}
			*(*[8]float32)(out[row*outStride+lane:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// These give 1 - erf(x/√2) as the -16th power of a polynomial in x: Abramowitz and Stegun's 7.1.28.
const (
	erf1 = 0.0705230784 / math.Sqrt2
	erf2 = 0.0422820123 / 2
	erf3 = 0.0092705272 / 2 / math.Sqrt2
	erf4 = 0.0001520143 / 4
	erf5 = 0.0002765672 / 4 / math.Sqrt2
	erf6 = 0.0000430638 / 8
)

func plainGELU(values []float32) {
	for i, value := range values {
		x := math.Float32frombits(math.Float32bits(value) &^ (1 << 31))
		p := 1 + x*(erf1+x*(erf2+x*(erf3+x*(erf4+x*(erf5+x*erf6)))))
		p *= p
		p *= p
		p *= p
		values[i] = (value + x - x/(p*p)) / 2
	}
}

// Below this, a weight counts for nothing, and its products would be denormal numbers, which are slow.
const leastExponent = -50

func plainSoftmax(scores []float32) {
	largest := scores[0]
	for _, score := range scores {
		if score > largest {
			largest = score
		}
	}
	var sum float32
	for i, score := range scores {
		// e^x is 2^n × e^r, where r is small enough for a short Taylor series.
		x := max(score-largest, leastExponent)
		n := int32(x*math.Log2E - 0.5)
		r := x - float32(n)*math.Ln2
		scores[i] = (1 + r*(1+r*(1.0/2+r*(1.0/6+r*(1.0/24+r*(1.0/120+r*(1.0/720))))))) * math.Float32frombits(uint32(n+127)<<23)
		sum += scores[i]
	}
	share := 1 / sum
	for i := range scores {
		scores[i] *= share
	}
}

func plainAddAndNormalise(row, addend, gain, bias []float32, epsilon float32) {
	var mean, variance float32
	for i := range row {
		row[i] += addend[i]
		mean += row[i]
	}
	mean /= float32(len(row))
	for _, value := range row {
		variance += (value - mean) * (value - mean)
	}
	scale := float32(1 / math.Sqrt(float64(variance/float32(len(row))+epsilon)))
	for i, value := range row {
		row[i] = (value-mean)*scale*gain[i] + bias[i]
	}
}

func plainDots(out []int32, rows []int8, query []int16) {
	for i := range out {
		var sum int32
		for k, value := range rows[i*len(query):][:len(query)] {
			sum += int32(value) * int32(query[k])
		}
		out[i] = sum
	}
}
