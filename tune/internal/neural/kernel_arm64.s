#include "textflag.h"

// The row kernels take 16 neurons of both views at a time, in V0 to V7. There is
// always at least one feature, the bias. Go's assembler has no vector addition of
// floats, so they multiply by the ones in V31 and accumulate.

// BEGINROWS leaves the bytes of a row in R1, the second view's sums in R5, and
// the ends of the first view's sums and of the features in R6 and R4.
#define BEGINROWS \
	LSL  $1, R1          \
	ADD  R1, R0, R5      \
	MOVD R5, R6          \
	ADD  R4<<2, R3, R4   \
	MOVW $0x3f800000, R7 \
	VDUP R7, V31.S4

// FACT points R8 and R9 at the rows of the feature at R7, and loads the first.
#define FACT \
	MOVHU.P 2(R7), R8                              \
	MOVHU.P 2(R7), R9                              \
	MADD    R1, R2, R8, R8                         \
	MADD    R1, R2, R9, R9                         \
	VLD1    (R8), [V16.S4, V17.S4, V18.S4, V19.S4]

#define ADD4(a, b, c, d, A, B, C, D) \
	VFMLA V31.S4, a.S4, A.S4 \
	VFMLA V31.S4, b.S4, B.S4 \
	VFMLA V31.S4, c.S4, C.S4 \
	VFMLA V31.S4, d.S4, D.S4

#define ZERO(V) VEOR V.B16, V.B16, V.B16

// func sumRowsNEON(sums, rows []float32, features []Feature)
TEXT ·sumRowsNEON(SB), NOSPLIT, $0-72
	MOVD sums_base+0(FP), R0
	MOVD sums_len+8(FP), R1
	MOVD rows_base+24(FP), R2
	MOVD features_base+48(FP), R3
	MOVD features_len+56(FP), R4
	BEGINROWS

block:
	ZERO(V0); ZERO(V1); ZERO(V2); ZERO(V3)
	ZERO(V4); ZERO(V5); ZERO(V6); ZERO(V7)
	MOVD R3, R7

feature:
	FACT
	VLD1 (R9), [V20.S4, V21.S4, V22.S4, V23.S4]
	ADD4(V16, V17, V18, V19, V0, V1, V2, V3)
	ADD4(V20, V21, V22, V23, V4, V5, V6, V7)
	CMP  R4, R7
	BNE  feature

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R5)
	ADD    $64, R2
	CMP    R6, R0
	BNE    block
	RET

// func addToRowsNEON(sums, rows []float32, features []Feature)
TEXT ·addToRowsNEON(SB), NOSPLIT, $0-72
	MOVD sums_base+0(FP), R0
	MOVD sums_len+8(FP), R1
	MOVD rows_base+24(FP), R2
	MOVD features_base+48(FP), R3
	MOVD features_len+56(FP), R4
	BEGINROWS

block:
	VLD1.P 64(R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R5), [V4.S4, V5.S4, V6.S4, V7.S4]
	MOVD   R3, R7

feature:
	FACT
	ADD4(V0, V1, V2, V3, V16, V17, V18, V19)
	VST1 [V16.S4, V17.S4, V18.S4, V19.S4], (R8)
	VLD1 (R9), [V20.S4, V21.S4, V22.S4, V23.S4] // after the store, since both views can name one row
	ADD4(V4, V5, V6, V7, V20, V21, V22, V23)
	VST1 [V20.S4, V21.S4, V22.S4, V23.S4], (R9)
	CMP  R4, R7
	BNE  feature

	ADD $64, R2
	CMP R6, R0
	BNE block
	RET
