#include "go_asm.h"
#include "textflag.h"

// Go's assembler lacks these instructions on four floats. Their operands are register numbers: d = n OP m.
#define FADD4S(m, n, d) WORD $(0x4e20d400 | (m)<<16 | (n)<<5 | (d))
#define FSUB4S(m, n, d) WORD $(0x4ea0d400 | (m)<<16 | (n)<<5 | (d))
#define FMUL4S(m, n, d) WORD $(0x6e20dc00 | (m)<<16 | (n)<<5 | (d))
#define FDIV4S(m, n, d) WORD $(0x6e20fc00 | (m)<<16 | (n)<<5 | (d))
#define FMAX4S(m, n, d) WORD $(0x4e20f400 | (m)<<16 | (n)<<5 | (d))
#define FMIN4S(m, n, d) WORD $(0x4ea0f400 | (m)<<16 | (n)<<5 | (d))
#define FADDP4S(m, n, d) WORD $(0x6e20d400 | (m)<<16 | (n)<<5 | (d))
#define FCMGT4S(m, n, d) WORD $(0x6ea0e400 | (m)<<16 | (n)<<5 | (d))
#define FSQRT4S(n, d) WORD $(0x6ea1f800 | (n)<<5 | (d))
#define FNEG4S(n, d) WORD $(0x6ea0f800 | (n)<<5 | (d))

// A row is held in V0 to V7, or in V16 to V23. R10 is scratch.
#define LOAD(R) \
	ADD  $64, R, R10                       \
	VLD1 (R), [V0.S4, V1.S4, V2.S4, V3.S4] \
	VLD1 (R10), [V4.S4, V5.S4, V6.S4, V7.S4]

#define STORE(R) \
	ADD  $64, R, R10                       \
	VST1 [V0.S4, V1.S4, V2.S4, V3.S4], (R) \
	VST1 [V4.S4, V5.S4, V6.S4, V7.S4], (R10)

// SUM adds the row at R to that in V0, and leaves the result in the registers from d on.
#define SUM(R, d) \
	ADD  $64, R, R10                             \
	VLD1 (R), [V16.S4, V17.S4, V18.S4, V19.S4]   \
	VLD1 (R10), [V20.S4, V21.S4, V22.S4, V23.S4] \
	FADD4S(16, 0, d)                             \
	FADD4S(17, 1, d+1)                           \
	FADD4S(18, 2, d+2)                           \
	FADD4S(19, 3, d+3)                           \
	FADD4S(20, 4, d+4)                           \
	FADD4S(21, 5, d+5)                           \
	FADD4S(22, 6, d+6)                           \
	FADD4S(23, 7, d+7)

#define ZERO(V) VEOR V.B16, V.B16, V.B16

// In a pass, R3 points at a view and R0 at its sums, and R4 counts the views that are left.
// V30 holds zeros, and V31 ones.
#define BEGIN \
	MOVD pass_views(R5), R3           \
	MOVD (pass_views+8)(R5), R4       \
	MOVD pass_features(R5), R2        \
	MOVD pass_table(R5), R1           \
	MOVD pass_sums(R5), R0            \
	MOVD pass_outputs(R5), R11        \
	MOVD pass_outputGradient(R5), R13 \
	ZERO(V30)                         \
	MOVW $0x3f800000, R7              \
	VDUP R7, V31.S4

// VIEW points R5 at a view's first feature, R6 at the end of those, and R14 at its output
// weights. It leaves the place of those in R7, and the view's example in R8.
#define VIEW \
	MOVWU view_first(R3), R5   \
	MOVWU view_end(R3), R6     \
	MOVWU view_output(R3), R7  \
	MOVWU view_example(R3), R8 \
	ADD   R5<<1, R2, R5        \
	ADD   R6<<1, R2, R6        \
	ADD   R7<<2, R11, R14      \
	ADD   $view__size, R3      \
	SUB   $1, R4

// ROW points R9 at the row of the feature at R5.
#define ROW \
	MOVHU.P 4(R5), R9 \
	ADD     R9<<7, R1, R9

// WEIGH adds four clipped sums squared, times their output weights, to V24.
#define WEIGH(n, V) \
	VLD1.P 16(R14), [V16.S4] \
	FMAX4S(30, n, n)         \
	FMIN4S(31, n, n)         \
	FMUL4S(n, n, n)          \
	VFMLA  V16.S4, V.S4, V24.S4

// func forwardNEON(p *pass)
TEXT ·forwardNEON(SB), NOSPLIT, $0-8
	MOVD p+0(FP), R5
	MOVD pass_terms(R5), R12
	BEGIN
	B    next

view:
	VIEW
	ZERO(V0); ZERO(V1); ZERO(V2); ZERO(V3)
	ZERO(V4); ZERO(V5); ZERO(V6); ZERO(V7)

feature:
	ROW
	SUM(R9, 0)
	CMP R6, R5
	BNE feature

	STORE(R0)
	ADD     $128, R0
	ZERO(V24)
	WEIGH(0, V0); WEIGH(1, V1); WEIGH(2, V2); WEIGH(3, V3)
	WEIGH(4, V4); WEIGH(5, V5); WEIGH(6, V6); WEIGH(7, V7)
	FADDP4S(24, 24, 24)
	FADDP4S(24, 24, 24)
	FMOVS.P F24, 4(R12)

next:
	CBNZ R4, view
	RET

// UNWEIGH takes four sums, and the slope in the view's term from V24. It adds to the
// output weights' gradient at R15, and replaces the sums by the slope in each.
#define UNWEIGH(n, V) \
	VLD1.P 16(R14), [V16.S4]      \
	VLD1   (R15), [V17.S4]        \
	FCMGT4S(n, 31, 18)            \
	FMAX4S(30, n, n)              \
	FMIN4S(31, n, 19)             \
	FMUL4S(24, 19, n)             \
	VFMLA  V19.S4, V.S4, V17.S4   \
	VST1.P [V17.S4], 16(R15)      \
	FADD4S(n, n, n)               \
	FMUL4S(16, n, n)              \
	VAND   V18.B16, V.B16, V.B16

// func backwardNEON(p *pass)
TEXT ·backwardNEON(SB), NOSPLIT, $0-8
	MOVD p+0(FP), R5
	MOVD pass_slopes(R5), R12
	BEGIN
	B    next

view:
	VIEW
	ADD   R7<<2, R13, R15
	ADD   R8<<2, R12, R8
	VLD1R (R8), [V24.S4]
	LOAD(R0)
	ADD   $128, R0
	UNWEIGH(0, V0); UNWEIGH(1, V1); UNWEIGH(2, V2); UNWEIGH(3, V3)
	UNWEIGH(4, V4); UNWEIGH(5, V5); UNWEIGH(6, V6); UNWEIGH(7, V7)

feature:
	ROW
	SUM(R9, 16)
	VST1 [V16.S4, V17.S4, V18.S4, V19.S4], (R9)
	VST1 [V20.S4, V21.S4, V22.S4, V23.S4], (R10)
	CMP  R6, R5
	BNE  feature

next:
	CBNZ R4, view
	RET

// func addNEON(to, a, b []float32)
TEXT ·addNEON(SB), NOSPLIT, $0-72
	MOVD to_base+0(FP), R0
	MOVD to_len+8(FP), R3
	MOVD a_base+24(FP), R1
	MOVD b_base+48(FP), R2

next:
	LOAD(R1)
	SUM(R2, 0)
	STORE(R0)
	ADD  $128, R0
	ADD  $128, R1
	ADD  $128, R2
	SUBS $32, R3
	BNE  next
	RET

// func adamNEON(parameters, gradient, mean, square []float32, step *adamStep)
TEXT ·adamNEON(SB), NOSPLIT, $0-104
	MOVD    parameters_base+0(FP), R0
	MOVD    parameters_len+8(FP), R4
	MOVD    gradient_base+24(FP), R1
	MOVD    mean_base+48(FP), R2
	MOVD    square_base+72(FP), R3
	MOVD    step+96(FP), R5
	VLD4R.P 16(R5), [V16.S4, V17.S4, V18.S4, V19.S4] // meanShare, squareShare, rate, epsilon
	VLD3R   (R5), [V20.S4, V21.S4, V22.S4]           // kept, limit, floor
	FNEG4S(21, 23)

next:
	VLD1.P 16(R1), [V0.S4]
	VLD1   (R2), [V1.S4]
	VLD1   (R3), [V2.S4]
	VLD1   (R0), [V3.S4]
	FADD4S(22, 0, 0)
	FSUB4S(1, 0, 4)
	VFMLA  V16.S4, V4.S4, V1.S4
	VST1.P [V1.S4], 16(R2)
	FMUL4S(0, 0, 0)
	FSUB4S(2, 0, 0)
	VFMLA  V17.S4, V0.S4, V2.S4
	VST1.P [V2.S4], 16(R3)
	FSQRT4S(2, 2)
	FADD4S(19, 2, 2)
	FDIV4S(2, 1, 1)
	FMUL4S(20, 3, 3)
	VFMLS  V18.S4, V1.S4, V3.S4
	FMAX4S(23, 3, 3)
	FMIN4S(21, 3, 3)
	VST1.P [V3.S4], 16(R0)
	SUBS   $4, R4
	BNE    next
	RET
