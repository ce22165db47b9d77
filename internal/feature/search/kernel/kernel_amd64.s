#include "textflag.h"

// Each function does what its namesake in plain.go does, eight numbers at a time.

// ROW adds one number of a, times the panel's row in Y12 and Y13, to that row's sums.
#define ROW(from, x, low, high) \
	VBROADCASTSS from, x     \
	VFMADD231PS  Y12, x, low \
	VFMADD231PS  Y13, x, high

#define START(low, high) \
	VMOVUPS (AX), low \
	VMOVUPS 32(AX), high

#define STORE(low, high) \
	VMOVUPS low, (DI)    \
	VMOVUPS high, 32(DI) \
	LEAQ    (DI)(R8*4), DI

// SPREAD combines the lanes of y with op, and leaves the result in all of them.
#define SPREAD(op, y, spare) \
	VPERM2F128 $1, y, y, spare \
	op         spare, y, y     \
	VPERMILPS  $0x4e, y, spare \
	op         spare, y, y     \
	VPERMILPS  $0xb1, y, spare \
	op         spare, y, y

// NEXT moves AX on through CX numbers.
#define NEXT(label) \
	ADDQ $8, AX \
	CMPQ AX, CX \
	JB   label

// func tileAVX2(out []float32, outStride int, a []float32, aStride int, panel, bias []float32)
TEXT ·tileAVX2(SB), NOSPLIT, $0-112
	MOVQ out_base+0(FP), DI
	MOVQ outStride+24(FP), R8
	MOVQ a_base+32(FP), SI
	MOVQ aStride+56(FP), R9
	MOVQ panel_base+64(FP), BX
	MOVQ panel_len+72(FP), CX
	MOVQ bias_base+88(FP), AX
	SHLQ $2, R9
	LEAQ (SI)(R9*2), DX
	ADDQ R9, DX
	LEAQ (BX)(CX*4), CX
	START(Y0, Y1)
	START(Y2, Y3)
	START(Y4, Y5)
	START(Y6, Y7)
	START(Y8, Y9)
	START(Y10, Y11)
	PCALIGN $32

step:
	// The weights outgrow every cache, so a panel's first tile reads them from memory.
	PREFETCHT0 2048(BX)
	VMOVUPS    (BX), Y12
	VMOVUPS    32(BX), Y13
	ROW((SI), Y14, Y0, Y1)
	ROW((SI)(R9*1), Y15, Y2, Y3)
	ROW((SI)(R9*2), Y14, Y4, Y5)
	ROW((DX), Y15, Y6, Y7)
	ROW((DX)(R9*1), Y14, Y8, Y9)
	ROW((DX)(R9*2), Y15, Y10, Y11)
	ADDQ $4, SI
	ADDQ $4, DX
	ADDQ $64, BX
	CMPQ BX, CX
	JB   step

	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	STORE(Y8, Y9)
	STORE(Y10, Y11)
	VZEROUPPER
	RET

// func geluAVX2(values []float32, constants *[8]float32)
TEXT ·geluAVX2(SB), NOSPLIT, $0-32
	MOVQ         values_base+0(FP), DI
	MOVQ         values_len+8(FP), CX
	MOVQ         constants+24(FP), SI
	VBROADCASTSS (SI), Y6
	VBROADCASTSS 4(SI), Y7
	VBROADCASTSS 8(SI), Y8
	VBROADCASTSS 12(SI), Y9
	VBROADCASTSS 16(SI), Y10
	VBROADCASTSS 20(SI), Y11
	VBROADCASTSS 24(SI), Y12
	VBROADCASTSS 28(SI), Y13
	VPCMPEQD     Y14, Y14, Y14
	VPSRLD       $1, Y14, Y14 // all bits but the sign
	XORQ         AX, AX

step:
	VMOVUPS     (DI)(AX*4), Y0
	VANDPS      Y14, Y0, Y1
	VMOVAPS     Y6, Y2
	VFMADD213PS Y7, Y1, Y2
	VFMADD213PS Y8, Y1, Y2
	VFMADD213PS Y9, Y1, Y2
	VFMADD213PS Y10, Y1, Y2
	VFMADD213PS Y11, Y1, Y2
	VFMADD213PS Y12, Y1, Y2
	VMULPS      Y2, Y2, Y2
	VMULPS      Y2, Y2, Y2
	VMULPS      Y2, Y2, Y2
	VMULPS      Y2, Y2, Y2
	VDIVPS      Y2, Y1, Y2
	VADDPS      Y1, Y0, Y0
	VSUBPS      Y2, Y0, Y0
	VMULPS      Y13, Y0, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	NEXT(step)
	VZEROUPPER
	RET

// func softmaxAVX2(scores []float32, constants *[9]float32)
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-32
	MOVQ         scores_base+0(FP), DI
	MOVQ         scores_len+8(FP), CX
	MOVQ         constants+24(FP), SI
	VBROADCASTSS (SI), Y6
	VBROADCASTSS 4(SI), Y7
	VBROADCASTSS 8(SI), Y8
	VBROADCASTSS 12(SI), Y9
	VBROADCASTSS 16(SI), Y10
	VBROADCASTSS 20(SI), Y11
	VBROADCASTSS 24(SI), Y12
	VBROADCASTSS 28(SI), Y13
	VBROADCASTSS 32(SI), Y14
	VMOVUPS      (DI), Y4
	XORQ         AX, AX

largest:
	VMAXPS (DI)(AX*4), Y4, Y4
	NEXT(largest)
	SPREAD(VMAXPS, Y4, Y0)
	VXORPS Y5, Y5, Y5
	XORQ   AX, AX

exponent:
	VMOVUPS      (DI)(AX*4), Y0
	VSUBPS       Y4, Y0, Y0
	VMAXPS       Y12, Y0, Y0
	VMULPS       Y13, Y0, Y1
	VCVTPS2DQ    Y1, Y3
	VCVTDQ2PS    Y3, Y1
	VFNMADD231PS Y14, Y1, Y0
	VMOVAPS      Y6, Y2
	VFMADD213PS  Y7, Y0, Y2
	VFMADD213PS  Y8, Y0, Y2
	VFMADD213PS  Y9, Y0, Y2
	VFMADD213PS  Y10, Y0, Y2
	VFMADD213PS  Y11, Y0, Y2
	VFMADD213PS  Y11, Y0, Y2
	VPSLLD       $23, Y3, Y3
	VPADDD       Y3, Y2, Y2
	VADDPS       Y2, Y5, Y5
	VMOVUPS      Y2, (DI)(AX*4)
	NEXT(exponent)
	SPREAD(VADDPS, Y5, Y0)
	VDIVPS Y5, Y11, Y5
	XORQ   AX, AX

share:
	VMULPS  (DI)(AX*4), Y5, Y0
	VMOVUPS Y0, (DI)(AX*4)
	NEXT(share)
	VZEROUPPER
	RET

// func addAndNormaliseAVX2(row, addend, gain, bias []float32, epsilon, count float32)
TEXT ·addAndNormaliseAVX2(SB), NOSPLIT, $0-104
	MOVQ         row_base+0(FP), DI
	MOVQ         row_len+8(FP), CX
	MOVQ         addend_base+24(FP), SI
	MOVQ         gain_base+48(FP), BX
	MOVQ         bias_base+72(FP), DX
	VBROADCASTSS epsilon+96(FP), Y6
	VBROADCASTSS count+100(FP), Y7
	VXORPS       Y4, Y4, Y4
	VXORPS       Y5, Y5, Y5
	XORQ         AX, AX

mean:
	VMOVUPS (DI)(AX*4), Y0
	VADDPS  (SI)(AX*4), Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	VADDPS  Y0, Y4, Y4
	NEXT(mean)
	SPREAD(VADDPS, Y4, Y0)
	VDIVPS Y7, Y4, Y4
	XORQ   AX, AX

variance:
	VSUBPS      (DI)(AX*4), Y4, Y0
	VFMADD231PS Y0, Y0, Y5
	NEXT(variance)
	SPREAD(VADDPS, Y5, Y0)
	VDIVPS  Y7, Y5, Y5
	VADDPS  Y6, Y5, Y5
	VSQRTPS Y5, Y5
	XORQ    AX, AX

scale:
	VMOVUPS     (DI)(AX*4), Y0
	VSUBPS      Y4, Y0, Y0
	VDIVPS      Y5, Y0, Y0
	VMOVUPS     (DX)(AX*4), Y1
	VFMADD231PS (BX)(AX*4), Y0, Y1
	VMOVUPS     Y1, (DI)(AX*4)
	NEXT(scale)
	VZEROUPPER
	RET

// func dotsAVX2(out []int32, rows []int8, query []int16)
TEXT ·dotsAVX2(SB), NOSPLIT, $0-72
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), DX
	MOVQ rows_base+24(FP), SI
	MOVQ query_base+48(FP), BX
	MOVQ query_len+56(FP), CX

row:
	VPXOR Y0, Y0, Y0
	XORQ  AX, AX
	PCALIGN $32

step:
	PREFETCHT0 1536(SI)(AX*1)
	VPMOVSXBW  (SI)(AX*1), Y1
	VPMADDWD   (BX)(AX*2), Y1, Y1
	VPADDD     Y1, Y0, Y0
	ADDQ       $16, AX
	CMPQ       AX, CX
	JB         step

	SPREAD(VPADDD, Y0, Y1)
	VMOVD X0, (DI)
	ADDQ  $4, DI
	ADDQ  CX, SI
	DECQ  DX
	JNZ   row
	VZEROUPPER
	RET
