#include "textflag.h"

// ROW points R at the row whose start is at an offset in the change.
#define ROW(offset, R) \
	MOVL offset(BX), R \
	LEAQ (AX)(R*2), R

// VIEW does one block of one side's sums. A clipped value times its weight fits
// 16 bits, so VPMADDWD can do the second multiplication and start the sum.
#define VIEW(at, ADD, REMOVE, REMOVETOO, SUM) \
	VMOVDQU  at(SI)(CX*2), Y4          \
	VPADDW   (ADD)(CX*1), Y4, Y4       \
	VPSUBW   (REMOVE)(CX*1), Y4, Y4    \
	VPSUBW   (REMOVETOO)(CX*1), Y4, Y4 \
	VMOVDQU  Y4, at(DI)(CX*2)          \
	VPMAXSW  Y2, Y4, Y4                \
	VPMINSW  Y3, Y4, Y4                \
	VPMULLW  at(DX)(CX*2), Y4, Y5      \
	VPMADDWD Y4, Y5, Y5                \
	VPADDD   Y5, SUM, SUM

// WIDEN turns eight 32-bit sums into four of 64 bits.
#define WIDEN(Y, X) \
	VEXTRACTI128 $1, Y, X4 \
	VPMOVSXDQ    X, Y      \
	VPMOVSXDQ    X4, Y4    \
	VPADDQ       Y4, Y, Y

// func advanceVector(next, previous, rows, outputs *int16, c *change, count int) int64
TEXT ·advanceVector(SB), NOSPLIT, $0-56
	MOVQ next+0(FP), DI
	MOVQ previous+8(FP), SI
	MOVQ rows+16(FP), AX
	MOVQ outputs+24(FP), DX
	MOVQ c+32(FP), BX
	ROW(0, R8)
	ROW(4, R9)
	ROW(8, R10)
	ROW(12, R11)
	ROW(16, R12)
	ROW(20, R13)
	MOVQ count+40(FP), BX
	XORL CX, CX

	VPXOR    Y0, Y0, Y0
	VPXOR    Y1, Y1, Y1
	VPXOR    Y2, Y2, Y2
	VPCMPEQW Y3, Y3, Y3
	VPSRLW   $8, Y3, Y3 // 255

block:
	VIEW(0, R8, R10, R12, Y0)
	VIEW(32, R9, R11, R13, Y1)
	ADDQ $32, CX
	CMPQ CX, BX
	JNE  block

	WIDEN(Y0, X0)
	WIDEN(Y1, X1)
	VPADDQ       Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDQ       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDQ       X1, X0, X0
	VMOVQ        X0, AX
	MOVQ         AX, ret+48(FP)
	VZEROUPPER
	RET
