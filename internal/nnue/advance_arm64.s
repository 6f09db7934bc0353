#include "textflag.h"

// Go's assembler lacks these instructions. Their operands are register numbers, the result last.
#define SMAX8H(m, n, d) WORD $(0x4e606400 | (m)<<16 | (n)<<5 | (d))
#define SMIN8H(m, n, d) WORD $(0x4e606c00 | (m)<<16 | (n)<<5 | (d))
#define MUL8H(m, n, d) WORD $(0x4e609c00 | (m)<<16 | (n)<<5 | (d))
#define SMLAL(m, n, d) WORD $(0x0e608000 | (m)<<16 | (n)<<5 | (d))
#define SMLAL2(m, n, d) WORD $(0x4e608000 | (m)<<16 | (n)<<5 | (d))
#define SADDLV4S(n, d) WORD $(0x4eb03800 | (n)<<5 | (d))

// ROW points R at the row whose start is at an offset in the change.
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

// VIEW does one block of one side's sums.
#define VIEW(ADDED, REMOVE, REMOVETOO, low, high) \
	VLD1.P 32(R1), [V16.H8, V17.H8]        \
	VLD1.P 32(ADDED), [V18.H8, V19.H8]     \
	VLD1.P 32(REMOVE), [V20.H8, V21.H8]    \
	VLD1.P 32(REMOVETOO), [V22.H8, V23.H8] \
	VLD1.P 32(R3), [V24.H8, V25.H8]        \
	VADD   V18.H8, V16.H8, V16.H8          \
	VADD   V19.H8, V17.H8, V17.H8          \
	VSUB   V20.H8, V16.H8, V16.H8          \
	VSUB   V21.H8, V17.H8, V17.H8          \
	VSUB   V22.H8, V16.H8, V16.H8          \
	VSUB   V23.H8, V17.H8, V17.H8          \
	VST1.P [V16.H8, V17.H8], 32(R0)        \
	WEIGH(16, 24, low, high)               \
	WEIGH(17, 25, low, high)

// func advanceVector(next, previous, rows, outputs *int16, c *change, count int) int64
TEXT ·advanceVector(SB), NOSPLIT, $0-56
	MOVD next+0(FP), R0
	MOVD previous+8(FP), R1
	MOVD rows+16(FP), R2
	MOVD outputs+24(FP), R3
	MOVD c+32(FP), R4
	MOVD count+40(FP), R5
	ROW(0, R8)
	ROW(4, R9)
	ROW(8, R10)
	ROW(12, R11)
	ROW(16, R12)
	ROW(20, R13)

	VEOR V0.B16, V0.B16, V0.B16
	VEOR V1.B16, V1.B16, V1.B16
	VEOR V2.B16, V2.B16, V2.B16
	VEOR V3.B16, V3.B16, V3.B16
	VEOR V4.B16, V4.B16, V4.B16
	MOVD $255, R6
	VDUP R6, V5.H8

block:
	VIEW(R8, R10, R12, 0, 1)
	VIEW(R9, R11, R13, 2, 3)
	SUBS $32, R5
	BNE  block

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
