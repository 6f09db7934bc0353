#include "textflag.h"

// Go's assembler lacks these instructions. Their operands are register numbers, the result last.
#define SMAX8H(m, n, d) WORD $(0x4e606400 | (m)<<16 | (n)<<5 | (d))
#define SMIN8H(m, n, d) WORD $(0x4e606c00 | (m)<<16 | (n)<<5 | (d))
#define MUL8H(m, n, d) WORD $(0x4e609c00 | (m)<<16 | (n)<<5 | (d))
#define SMLAL(m, n, d) WORD $(0x0e608000 | (m)<<16 | (n)<<5 | (d))
#define SMLAL2(m, n, d) WORD $(0x4e608000 | (m)<<16 | (n)<<5 | (d))
#define SADDLV4S(n, d) WORD $(0x4eb03800 | (n)<<5 | (d))

// ROW points R at the row whose start is at an offset in the step.
#define ROW(offset, R) \
	MOVWU offset(R4), R \
	ADD   R<<1, R2, R

// WEIGH clips eight sums, and adds their squares times their weights to two totals.
#define WEIGH(sums, weights, low, high) \
	SMAX8H(4, sums, sums)         \
	SMIN8H(5, sums, sums)         \
	MUL8H(sums, weights, weights) \
	SMLAL(sums, weights, low)     \
	SMLAL2(sums, weights, high)

// CHANGE adds or subtracts the next block of a row, for the sums in V16 and V17.
#define CHANGE(OPERATION, R) \
	VLD1.P    32(R), [V18.H8, V19.H8] \
	OPERATION V18.H8, V16.H8, V16.H8  \
	OPERATION V19.H8, V17.H8, V17.H8

// BEGIN loads one block of one side's sums, and changes it by two rows.
#define BEGIN(ADDED, REMOVED) \
	VLD1.P 32(R1), [V16.H8, V17.H8] \
	CHANGE(VADD, ADDED)             \
	CHANGE(VSUB, REMOVED)

// FINISH stores that block and weighs it.
#define FINISH(low, high) \
	VLD1.P 32(R3), [V24.H8, V25.H8] \
	VST1.P [V16.H8, V17.H8], 32(R0) \
	WEIGH(16, 24, low, high)        \
	WEIGH(17, 25, low, high)

// func advanceVector(next, previous, rows, outputs *int16, s *step, count int) int64
TEXT ·advanceVector(SB), NOSPLIT, $0-56
	MOVD next+0(FP), R0
	MOVD previous+8(FP), R1
	MOVD rows+16(FP), R2
	MOVD outputs+24(FP), R3
	MOVD s+32(FP), R4
	MOVD count+40(FP), R5
	ROW(0, R8)
	ROW(4, R9)
	ROW(8, R10)
	ROW(12, R11)
	ROW(16, R12)
	ROW(20, R13)
	ROW(24, R14)
	ROW(28, R15)
	MOVD 32(R4), R7

	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16
	VEOR V2.B16, V2.B16, V2.B16
	VEOR V3.B16, V3.B16, V3.B16
	VEOR V4.B16, V4.B16, V4.B16
	MOVD $255, R6
	VDUP R6, V5.H8

	CMP $3, R7
	BEQ three
	BGT four

two:
	BEGIN(R8, R10)
	FINISH(0, 1)
	BEGIN(R9, R11)
	FINISH(2, 3)
	SUBS $32, R5
	BNE  two
	B    total

three:
	BEGIN(R8, R10)
	CHANGE(VSUB, R12)
	FINISH(0, 1)
	BEGIN(R9, R11)
	CHANGE(VSUB, R13)
	FINISH(2, 3)
	SUBS $32, R5
	BNE  three
	B    total

four:
	BEGIN(R8, R10)
	CHANGE(VSUB, R12)
	CHANGE(VADD, R14)
	FINISH(0, 1)
	BEGIN(R9, R11)
	CHANGE(VSUB, R13)
	CHANGE(VADD, R15)
	FINISH(2, 3)
	SUBS $32, R5
	BNE  four

total:
	SADDLV4S(0, 0)
	SADDLV4S(1, 1)
	SADDLV4S(2, 2)
	SADDLV4S(3, 3)
	VADD V1.D2, V0.D2, V0.D2
	VADD V3.D2, V2.D2, V2.D2
	VADD V2.D2, V0.D2, V0.D2
	VMOV V0.D[0], R0
	MOVD R0, ret+48(FP)
	RET

// func exchangeVector(sums, interleaved, add, remove *int16, count int)
TEXT ·exchangeVector(SB), NOSPLIT, $0-40
	MOVD sums+0(FP), R1
	MOVD interleaved+8(FP), R2
	MOVD add+16(FP), R8
	MOVD remove+24(FP), R9
	MOVD count+32(FP), R5
	MOVD R1, R0

block:
	BEGIN(R8, R9)
	VST1.P [V16.H8, V17.H8], 32(R0)
	VST1   [V16.H8, V17.H8], (R2)
	ADD    $64, R2
	SUBS   $16, R5
	BNE    block
	RET
