#include "textflag.h"

// The row kernels take 32 neurons of both views at a time, in Y0 to Y7. There is
// always at least one feature, the bias.

// BEGINROWS leaves the bytes of a row in DX, and the ends of the first view's
// sums and of the features in R8 and R10.
#define BEGINROWS \
	SHLQ $1, DX          \
	LEAQ (DI)(DX*1), R8  \
	LEAQ (R9)(R10*4), R10

// FACT points AX and BX at the rows of the feature at CX.
#define FACT \
	MOVWLZX (CX), AX  \
	MOVWLZX 2(CX), BX \
	IMULQ   DX, AX    \
	IMULQ   DX, BX    \
	ADDQ    SI, AX    \
	ADDQ    SI, BX    \
	ADDQ    $4, CX

#define EACH(DO, first, second) \
	DO(0(first), Y0)   \
	DO(32(first), Y1)  \
	DO(64(first), Y2)  \
	DO(96(first), Y3)  \
	DO(0(second), Y4)  \
	DO(32(second), Y5) \
	DO(64(second), Y6) \
	DO(96(second), Y7)

#define ZERO(memory, Y) VXORPS Y, Y, Y
#define LOAD(memory, Y) VMOVUPS memory, Y
#define STORE(memory, Y) VMOVUPS Y, memory
#define GATHER(memory, Y) VADDPS memory, Y, Y
#define SCATTER(memory, Y) VADDPS memory, Y, Y8; VMOVUPS Y8, memory

// func sumRowsAVX2(sums, rows []float32, features []Feature)
TEXT ·sumRowsAVX2(SB), NOSPLIT, $0-72
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), DX
	MOVQ rows_base+24(FP), SI
	MOVQ features_base+48(FP), R9
	MOVQ features_len+56(FP), R10
	BEGINROWS

block:
	EACH(ZERO, DI, DI)
	MOVQ R9, CX

feature:
	FACT
	EACH(GATHER, AX, BX)
	CMPQ CX, R10
	JNE  feature

	LEAQ (DI)(DX*1), BX
	EACH(STORE, DI, BX)
	ADDQ $128, SI
	ADDQ $128, DI
	CMPQ DI, R8
	JNE  block
	VZEROUPPER
	RET

// func addToRowsAVX2(sums, rows []float32, features []Feature)
TEXT ·addToRowsAVX2(SB), NOSPLIT, $0-72
	MOVQ sums_base+0(FP), DI
	MOVQ sums_len+8(FP), DX
	MOVQ rows_base+24(FP), SI
	MOVQ features_base+48(FP), R9
	MOVQ features_len+56(FP), R10
	BEGINROWS

block:
	LEAQ (DI)(DX*1), BX
	EACH(LOAD, DI, BX)
	MOVQ R9, CX

feature:
	FACT
	EACH(SCATTER, AX, BX)
	CMPQ CX, R10
	JNE  feature

	ADDQ $128, SI
	ADDQ $128, DI
	CMPQ DI, R8
	JNE  block
	VZEROUPPER
	RET

// BOUNDS fills Y14 with zeros and Y15 with ones.
#define BOUNDS \
	VXORPS       Y14, Y14, Y14   \
	MOVL         $0x3f800000, AX \
	VMOVD        AX, X15         \
	VBROADCASTSS X15, Y15

#define WEIGH(at, TOTAL) \
	VMAXPS      at(DI)(CX*4), Y14, Y4 \
	VMINPS      Y15, Y4, Y4           \
	VMULPS      Y4, Y4, Y4            \
	VFMADD231PS at(SI)(CX*4), Y4, TOTAL

// func weighAVX2(sums, outputs []float32) float32
TEXT ·weighAVX2(SB), NOSPLIT, $0-52
	MOVQ   sums_base+0(FP), DI
	MOVQ   sums_len+8(FP), DX
	MOVQ   outputs_base+24(FP), SI
	BOUNDS
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	XORL   CX, CX

next:
	WEIGH(0, Y0)
	WEIGH(32, Y1)
	ADDQ $16, CX
	CMPQ CX, DX
	JNE  next

	VADDPS       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VMOVSS       X0, ret+48(FP)
	VZEROUPPER
	RET

// func unweighAVX2(sums, outputs, gradient []float32, slope float32)
TEXT ·unweighAVX2(SB), NOSPLIT, $0-76
	MOVQ         sums_base+0(FP), DI
	MOVQ         sums_len+8(FP), DX
	MOVQ         outputs_base+24(FP), SI
	MOVQ         gradient_base+48(FP), BX
	VBROADCASTSS slope+72(FP), Y13
	BOUNDS
	XORL         CX, CX

next:
	VMAXPS      (DI)(CX*4), Y14, Y0
	VCMPPS      $1, Y15, Y0, Y1     // below the top clip
	VMINPS      Y15, Y0, Y0
	VMULPS      Y13, Y0, Y2
	VFMADD213PS (BX)(CX*4), Y2, Y0
	VMOVUPS     Y0, (BX)(CX*4)
	VADDPS      Y2, Y2, Y2
	VMULPS      (SI)(CX*4), Y2, Y2
	VANDPS      Y1, Y2, Y2
	VMOVUPS     Y2, (DI)(CX*4)
	ADDQ        $8, CX
	CMPQ        CX, DX
	JNE         next
	VZEROUPPER
	RET

// func addAVX2(to, from []float32)
TEXT ·addAVX2(SB), NOSPLIT, $0-48
	MOVQ to_base+0(FP), DI
	MOVQ to_len+8(FP), DX
	MOVQ from_base+24(FP), SI
	XORL CX, CX

next:
	VMOVUPS (SI)(CX*4), Y0
	VMOVUPS 32(SI)(CX*4), Y1
	SCATTER((DI)(CX*4), Y0)
	SCATTER(32(DI)(CX*4), Y1)
	ADDQ    $16, CX
	CMPQ    CX, DX
	JNE     next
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
