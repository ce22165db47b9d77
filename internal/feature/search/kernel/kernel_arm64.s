#include "textflag.h"

// ROW adds the next number of one row of a, times the panel's row in V0-V3, to that row's sums.
#define ROW(from, x, s0, s1, s2, s3) \
	VLD1R.P 4(from), [x.S4]    \
	VFMLA   V0.S4, x.S4, s0.S4 \
	VFMLA   V1.S4, x.S4, s1.S4 \
	VFMLA   V2.S4, x.S4, s2.S4 \
	VFMLA   V3.S4, x.S4, s3.S4

// func tile(out []float32, outStride int, a []float32, aStride int, panel, bias []float32)
TEXT ·tile(SB), NOSPLIT, $0-112
	MOVD out_base+0(FP), R0
	MOVD outStride+24(FP), R1
	MOVD a_base+32(FP), R2
	MOVD aStride+56(FP), R8
	MOVD panel_base+64(FP), R9
	MOVD panel_len+72(FP), R10
	MOVD bias_base+88(FP), R11
	LSL  $2, R1
	ADD  R8<<2, R2, R3
	ADD  R8<<2, R3, R4
	ADD  R8<<2, R4, R5
	ADD  R8<<2, R5, R6
	ADD  R8<<2, R6, R7
	VLD1 (R11), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1 (R11), [V12.S4, V13.S4, V14.S4, V15.S4]
	VLD1 (R11), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1 (R11), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD1 (R11), [V24.S4, V25.S4, V26.S4, V27.S4]
	VLD1 (R11), [V28.S4, V29.S4, V30.S4, V31.S4]

step:
	VLD1.P 64(R9), [V0.S4, V1.S4, V2.S4, V3.S4]
	ROW(R2, V4, V8, V9, V10, V11)
	ROW(R3, V5, V12, V13, V14, V15)
	ROW(R4, V6, V16, V17, V18, V19)
	ROW(R5, V7, V20, V21, V22, V23)
	ROW(R6, V4, V24, V25, V26, V27)
	ROW(R7, V5, V28, V29, V30, V31)
	SUBS $16, R10
	BNE  step

	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R0)(R1)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], (R0)(R1)
	VST1.P [V16.S4, V17.S4, V18.S4, V19.S4], (R0)(R1)
	VST1.P [V20.S4, V21.S4, V22.S4, V23.S4], (R0)(R1)
	VST1.P [V24.S4, V25.S4, V26.S4, V27.S4], (R0)(R1)
	VST1   [V28.S4, V29.S4, V30.S4, V31.S4], (R0)
	RET

// Go's assembler lacks the signed widening instructions. The arguments are numbers of vector registers.
#define SXTL(n, d) WORD $(0x0f08a400 | (n<<5) | d)
#define SXTL2(n, d) WORD $(0x4f08a400 | (n<<5) | d)
#define SMLAL(m, n, d) WORD $(0x0e608000 | (m<<16) | (n<<5) | d)
#define SMLAL2(m, n, d) WORD $(0x4e608000 | (m<<16) | (n<<5) | d)

// func dots(out []int32, rows []int8, query []int16)
TEXT ·dots(SB), NOSPLIT, $0-72
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R1
	MOVD rows_base+24(FP), R2

row:
	MOVD query_base+48(FP), R3
	MOVD query_len+56(FP), R4
	VEOR V16.B16, V16.B16, V16.B16
	VEOR V17.B16, V17.B16, V17.B16
	VEOR V18.B16, V18.B16, V18.B16
	VEOR V19.B16, V19.B16, V19.B16

step:
	VLD1.P 16(R2), [V0.B16]
	VLD1.P 32(R3), [V3.H8, V4.H8]
	SXTL(0, 1)
	SXTL2(0, 2)
	SMLAL(3, 1, 16)
	SMLAL2(3, 1, 17)
	SMLAL(4, 2, 18)
	SMLAL2(4, 2, 19)
	SUBS $16, R4
	BNE  step

	VADD   V17.S4, V16.S4, V16.S4
	VADD   V19.S4, V18.S4, V18.S4
	VADD   V18.S4, V16.S4, V16.S4
	VADDV  V16.S4, V16
	VMOV   V16.S[0], R5
	MOVW.P R5, 4(R0)
	SUBS   $1, R1
	BNE    row
	RET
