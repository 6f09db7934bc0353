#include "go_asm.h"
#include "textflag.h"

// In a pass, R9 points at a view and DI at its sums, and R10 counts the views that are left. The
// sums are held in Y0 to Y3, or in Z0 and Z1. Register 14 holds zeros, and register 15 ones.

#define BEGIN(ONES) \
	MOVQ         pass_views(AX), R9           \
	MOVQ         (pass_views+8)(AX), R10      \
	MOVQ         pass_features(AX), R8        \
	MOVQ         pass_table(AX), SI           \
	MOVQ         pass_sums(AX), DI            \
	MOVQ         pass_outputs(AX), R11        \
	MOVQ         pass_outputGradient(AX), R13 \
	VXORPS       X14, X14, X14                \
	MOVL         $0x3f800000, BX              \
	VMOVD        BX, X15                      \
	VBROADCASTSS X15, ONES

// VIEW points CX at the view's first feature and DX at the end of those, and leaves the place of its
// output weights in BX. It begins to fetch the features of a later view, since they lie in no order.
#define AHEAD 4
#define VIEW \
	CMPQ       R10, $AHEAD                           \
	JLT        4(PC)                                 \
	MOVL       (AHEAD*view__size+view_first)(R9), AX \
	PREFETCHT0 (R8)(AX*2)                            \
	PREFETCHT0 64(R8)(AX*2)                          \
	MOVL       view_first(R9), CX                    \
	MOVL       view_end(R9), DX                      \
	MOVL       view_output(R9), BX                   \
	LEAQ       (R8)(CX*2), CX                        \
	LEAQ       (R8)(DX*2), DX                        \
	PREFETCHT0 1024(DI)                              \
	PREFETCHT0 1088(DI)

// ROW points AX at the row of the feature at CX.
#define ROW \
	MOVWLZX (CX), AX \
	SHLQ    $7, AX   \
	ADDQ    SI, AX   \
	ADDQ    $4, CX

#define ADVANCE \
	ADDQ $view__size, R9 \
	ADDQ $128, DI

#define EACH(DO, R) \
	DO(0(R), Y0)  \
	DO(32(R), Y1) \
	DO(64(R), Y2) \
	DO(96(R), Y3)

#define ZERO(memory, V) VXORPS V, V, V
#define LOAD(memory, V) VMOVUPS memory, V
#define STORE(memory, V) VMOVUPS V, memory
#define GATHER(memory, V) VADDPS memory, V, V
#define SCATTER(memory, Y) VADDPS memory, Y, Y8; VMOVUPS Y8, memory

#define SQUARE(V, ZEROS, ONES) \
	VMAXPS V, ZEROS, V \
	VMINPS ONES, V, V  \
	VMULPS V, V, V

// TERM adds up Y0 and Y1, and stores that as the view's term.
#define TERM \
	VADDPS       Y1, Y0, Y0 \
	VEXTRACTF128 $1, Y0, X1 \
	VADDPS       X1, X0, X0 \
	VMOVHLPS     X0, X0, X1 \
	VADDPS       X1, X0, X0 \
	VMOVSHDUP    X0, X1     \
	VADDSS       X1, X0, X0 \
	VMOVSS       X0, (R12)  \
	ADDQ         $4, R12

// func forwardAVX2(p *pass)
TEXT ·forwardAVX2(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVQ pass_terms(AX), R12
	BEGIN(Y15)
	JMP  next

view:
	VIEW
	EACH(ZERO, DI)

feature:
	ROW
	EACH(GATHER, AX)
	CMPQ CX, DX
	JNE  feature

	EACH(STORE, DI)
	SQUARE(Y0, Y14, Y15)
	SQUARE(Y1, Y14, Y15)
	SQUARE(Y2, Y14, Y15)
	SQUARE(Y3, Y14, Y15)
	VMULPS      (R11)(BX*4), Y0, Y0
	VMULPS      32(R11)(BX*4), Y1, Y1
	VFMADD231PS 64(R11)(BX*4), Y2, Y0
	VFMADD231PS 96(R11)(BX*4), Y3, Y1
	TERM
	ADVANCE

next:
	DECQ R10
	JGE  view
	VZEROUPPER
	RET

// func forwardAVX512(p *pass)
TEXT ·forwardAVX512(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVQ pass_terms(AX), R12
	BEGIN(Z15)
	JMP  next

view:
	VIEW
	ZERO(DI, X0)
	ZERO(DI, X1)

feature:
	ROW
	GATHER((AX), Z0)
	GATHER(64(AX), Z1)
	CMPQ CX, DX
	JNE  feature

	STORE((DI), Z0)
	STORE(64(DI), Z1)
	SQUARE(Z0, Z14, Z15)
	SQUARE(Z1, Z14, Z15)
	VMULPS        (R11)(BX*4), Z0, Z0
	VFMADD231PS   64(R11)(BX*4), Z1, Z0
	VEXTRACTF64X4 $1, Z0, Y1
	TERM
	ADVANCE

next:
	DECQ R10
	JGE  view
	VZEROUPPER
	RET

// UNWEIGH takes some clipped sums in CLIPPED, and the slope in the view's term. It adds to
// the output weights' gradient, and leaves in V the slope in each sum, were it not clipped.
#define UNWEIGH(at, CLIPPED, SLOPE, V) \
	VMULPS      SLOPE, CLIPPED, V          \
	VFMADD213PS at(R13)(BX*4), V, CLIPPED  \
	VMOVUPS     CLIPPED, at(R13)(BX*4)     \
	VADDPS      V, V, V                    \
	VMULPS      at(R11)(BX*4), V, V

#define SLOPES256(at, Y) \
	VMAXPS at(DI), Y14, Y4  \
	VCMPPS $1, Y15, Y4, Y5  \
	VMINPS Y15, Y4, Y4      \
	UNWEIGH(at, Y4, Y13, Y) \
	VANDPS Y5, Y, Y

#define SLOPES512(at, V) \
	VMAXPS    at(DI), Z14, Z4 \
	VCMPPS    $1, Z15, Z4, K1 \
	VMINPS    Z15, Z4, Z4     \
	UNWEIGH(at, Z4, Z13, V)   \
	VMOVAPS.Z V, K1, V

// func backwardAVX2(p *pass)
TEXT ·backwardAVX2(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVQ pass_slopes(AX), R12
	BEGIN(Y15)
	JMP  next

view:
	VIEW
	MOVL         view_example(R9), AX
	VBROADCASTSS (R12)(AX*4), Y13
	SLOPES256(0, Y0)
	SLOPES256(32, Y1)
	SLOPES256(64, Y2)
	SLOPES256(96, Y3)

feature:
	ROW
	EACH(SCATTER, AX)
	CMPQ CX, DX
	JNE  feature
	ADVANCE

next:
	DECQ R10
	JGE  view
	VZEROUPPER
	RET

// func backwardAVX512(p *pass)
TEXT ·backwardAVX512(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), AX
	MOVQ pass_slopes(AX), R12
	BEGIN(Z15)
	JMP  next

view:
	VIEW
	MOVL         view_example(R9), AX
	VBROADCASTSS (R12)(AX*4), Z13
	SLOPES512(0, Z0)
	SLOPES512(64, Z1)

feature:
	ROW
	VADDPS  (AX), Z0, Z8
	VADDPS  64(AX), Z1, Z9
	VMOVUPS Z8, (AX)
	VMOVUPS Z9, 64(AX)
	CMPQ    CX, DX
	JNE     feature
	ADVANCE

next:
	DECQ R10
	JGE  view
	VZEROUPPER
	RET

// func addAVX2(to, a, b []float32)
TEXT ·addAVX2(SB), NOSPLIT, $0-72
	MOVQ to_base+0(FP), DI
	MOVQ to_len+8(FP), DX
	MOVQ a_base+24(FP), SI
	MOVQ b_base+48(FP), BX

next:
	EACH(LOAD, SI)
	EACH(GATHER, BX)
	EACH(STORE, DI)
	ADDQ $128, SI
	ADDQ $128, BX
	ADDQ $128, DI
	SUBQ $32, DX
	JNE  next
	VZEROUPPER
	RET

// func adamAVX2(parameters, gradient, mean, square []float32, step *adamStep)
TEXT ·adamAVX2(SB), NOSPLIT, $0-104
	MOVQ         parameters_base+0(FP), DI
	MOVQ         parameters_len+8(FP), DX
	MOVQ         gradient_base+24(FP), SI
	MOVQ         mean_base+48(FP), R8
	MOVQ         square_base+72(FP), R9
	MOVQ         step+96(FP), AX
	VBROADCASTSS 0(AX), Y8              // meanShare
	VBROADCASTSS 4(AX), Y9              // squareShare
	VBROADCASTSS 8(AX), Y10             // rate
	VBROADCASTSS 12(AX), Y11            // epsilon
	VBROADCASTSS 16(AX), Y12            // kept
	VBROADCASTSS 20(AX), Y13            // limit
	VBROADCASTSS 24(AX), Y14            // floor
	VXORPS       Y7, Y7, Y7
	VSUBPS       Y13, Y7, Y7
	XORL         CX, CX

next:
	VADDPS       (SI)(CX*4), Y14, Y0
	VMOVUPS      (R8)(CX*4), Y1
	VSUBPS       Y1, Y0, Y3
	VFMADD231PS  Y8, Y3, Y1
	VMOVUPS      Y1, (R8)(CX*4)
	VMOVUPS      (R9)(CX*4), Y2
	VFMSUB213PS  Y2, Y0, Y0
	VFMADD231PS  Y9, Y0, Y2
	VMOVUPS      Y2, (R9)(CX*4)
	VSQRTPS      Y2, Y2
	VADDPS       Y11, Y2, Y2
	VDIVPS       Y2, Y1, Y1
	VMULPS       (DI)(CX*4), Y12, Y3
	VFNMADD231PS Y10, Y1, Y3
	VMAXPS       Y7, Y3, Y3
	VMINPS       Y13, Y3, Y3
	VMOVUPS      Y3, (DI)(CX*4)
	ADDQ         $8, CX
	CMPQ         CX, DX
	JNE          next
	VZEROUPPER
	RET
