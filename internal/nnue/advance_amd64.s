#include "textflag.h"

// ROW points R at the row whose start is at an offset in the step.
#define ROW(offset, R) \
	MOVL offset(BX), R \
	LEAQ (AX)(R*2), R

// TWO, THREE and FOUR leave one block of one side's sums in Y4, changed by so many rows.
#define TWO(at, ADD, REMOVE) \
	VMOVDQU at(SI)(CX*2), Y4       \
	VPADDW  (ADD)(CX*1), Y4, Y4    \
	VPSUBW  (REMOVE)(CX*1), Y4, Y4

#define THREE(at, ADD, REMOVE, REMOVETOO) \
	TWO(at, ADD, REMOVE)             \
	VPSUBW (REMOVETOO)(CX*1), Y4, Y4

#define FOUR(at, ADD, REMOVE, REMOVETOO, ADDTOO) \
	THREE(at, ADD, REMOVE, REMOVETOO) \
	VPADDW (ADDTOO)(CX*1), Y4, Y4

// WEIGH stores that block and weighs it. A clipped value times its weight fits
// 16 bits, so VPMADDWD can do the second multiplication and start the sum.
#define WEIGH(at, SUM) \
	VMOVDQU  Y4, at(DI)(CX*2)     \
	VPMAXSW  Y2, Y4, Y4           \
	VPMINSW  Y3, Y4, Y4           \
	VPMULLW  at(DX)(CX*2), Y4, Y5 \
	VPMADDWD Y4, Y5, Y5           \
	VPADDD   Y5, SUM, SUM

#define REPEAT(label) \
	ADDQ $32, CX \
	CMPQ CX, BX  \
	JNE  label

// WIDEN turns eight 32-bit sums into four of 64 bits.
#define WIDEN(Y, X) \
	VEXTRACTI128 $1, Y, X4 \
	VPMOVSXDQ    X, Y      \
	VPMOVSXDQ    X4, Y4    \
	VPADDQ       Y4, Y, Y

// func advanceVector(next, previous, rows, outputs *int16, s *step, count int) int64
TEXT ·advanceVector(SB), NOSPLIT, $0-56
	MOVQ next+0(FP), DI
	MOVQ previous+8(FP), SI
	MOVQ rows+16(FP), AX
	MOVQ outputs+24(FP), DX
	MOVQ s+32(FP), BX
	ROW(0, R8)
	ROW(4, R9)
	ROW(8, R10)
	ROW(12, R11)
	XORL CX, CX

	VPXOR    Y0, Y0, Y0
	VPXOR    Y1, Y1, Y1
	VPXOR    Y2, Y2, Y2
	VPCMPEQW Y3, Y3, Y3
	VPSRLW   $8, Y3, Y3 // 255

	CMPQ 32(BX), $2
	JNE  more
	MOVQ count+40(FP), BX

two:
	TWO(0, R8, R10)
	WEIGH(0, Y0)
	TWO(32, R9, R11)
	WEIGH(32, Y1)
	REPEAT(two)
	JMP total

more:
	ROW(16, R12)
	ROW(20, R13)
	CMPQ 32(BX), $3
	JNE  most
	MOVQ count+40(FP), BX

three:
	THREE(0, R8, R10, R12)
	WEIGH(0, Y0)
	THREE(32, R9, R11, R13)
	WEIGH(32, Y1)
	REPEAT(three)
	JMP total

most:
	ROW(24, R15)
	MOVL 28(BX), BX
	LEAQ (AX)(BX*2), AX
	MOVQ count+40(FP), BX

four:
	FOUR(0, R8, R10, R12, R15)
	WEIGH(0, Y0)
	FOUR(32, R9, R11, R13, AX)
	WEIGH(32, Y1)
	REPEAT(four)

total:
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

// func exchangeVector(sums, interleaved, add, remove *int16, count int)
TEXT ·exchangeVector(SB), NOSPLIT, $0-40
	MOVQ sums+0(FP), SI
	MOVQ interleaved+8(FP), DI
	MOVQ add+16(FP), R8
	MOVQ remove+24(FP), R9
	MOVQ count+32(FP), BX
	SHLQ $1, BX
	XORL CX, CX

block:
	VMOVDQU (SI)(CX*1), Y0
	VPADDW  (R8)(CX*1), Y0, Y0
	VPSUBW  (R9)(CX*1), Y0, Y0
	VMOVDQU Y0, (SI)(CX*1)
	VMOVDQU Y0, (DI)(CX*2)
	REPEAT(block)
	VZEROUPPER
	RET
