//go:build !purego

#include "textflag.h"

// Masks by mark, 16 bytes each. keep is all ones unless the quad begins a
// chain; ends is all ones if it ends a position.
DATA keep<>+0(SB)/8, $-1
DATA keep<>+8(SB)/8, $-1
DATA keep<>+16(SB)/8, $-1
DATA keep<>+24(SB)/8, $-1
GLOBL keep<>(SB), RODATA|NOPTR, $64

DATA ends<>+16(SB)/8, $-1
DATA ends<>+24(SB)/8, $-1
DATA ends<>+48(SB)/8, $-1
DATA ends<>+56(SB)/8, $-1
GLOBL ends<>(SB), RODATA|NOPTR, $64

// LOAD_QUAD puts the slots of quad CX in R8 to R11, and 16 times its mark in AX.
#define LOAD_QUAD \
	MOVL    0(BX)(CX*8), R9  \
	MOVL    4(BX)(CX*8), R11 \
	MOVWLZX R9, R8           \
	SHRL    $16, R9          \
	MOVWLZX R11, R10         \
	SHRL    $16, R11         \
	MOVBLZX (DX)(CX*1), AX   \
	SHLL    $4, AX

// func forwardAVX2(pairs []pair, table Table, quads []quad, marks []mark)
TEXT ·forwardAVX2(SB), NOSPLIT, $0-96
	MOVQ   pairs_base+0(FP), DI
	MOVQ   table_base+24(FP), SI
	MOVQ   quads_base+48(FP), BX
	MOVQ   quads_len+56(FP), R13
	MOVQ   marks_base+72(FP), DX
	LEAQ   keep<>(SB), R12
	XORQ   CX, CX
	VXORPD X0, X0, X0
	JMP    check
	PCALIGN $32

next:
	LOAD_QUAD
	VMOVUPD (SI)(R8*8), X1
	VMOVUPD (SI)(R10*8), X2
	VADDPD  (SI)(R9*8), X1, X1
	VADDPD  (SI)(R11*8), X2, X2
	VADDPD  X2, X1, X1
	VANDPD  (R12)(AX*1), X0, X0
	VADDPD  X1, X0, X0
	VMOVUPD X0, (DI)
	ANDL    $16, AX
	ADDQ    AX, DI
	INCQ    CX

check:
	CMPQ CX, R13
	JLT  next
	RET

#define ADD_TO_SLOT(slot) \
	VADDPD  (SI)(slot*8), X0, X1 \
	VMOVUPD X1, (SI)(slot*8)

// func backwardAVX2(pairs []pair, gradient Table, quads []quad, marks []mark)
TEXT ·backwardAVX2(SB), NOSPLIT, $0-96
	MOVQ   pairs_len+8(FP), DI
	SHLQ   $4, DI
	ADDQ   pairs_base+0(FP), DI
	MOVQ   gradient_base+24(FP), SI
	MOVQ   quads_base+48(FP), BX
	MOVQ   quads_len+56(FP), CX
	MOVQ   marks_base+72(FP), DX
	LEAQ   keep<>(SB), R12
	LEAQ   ends<>(SB), R13
	VXORPD X0, X0, X0
	JMP    check
	PCALIGN $32

next:
	LOAD_QUAD
	VMOVUPD (R13)(AX*1), X2
	VMOVUPD (R12)(AX*1), X3
	ANDL    $16, AX
	SUBQ    AX, DI
	VANDPD  (DI), X2, X2
	VADDPD  X2, X0, X0
	ADD_TO_SLOT(R8)
	ADD_TO_SLOT(R9)
	ADD_TO_SLOT(R10)
	ADD_TO_SLOT(R11)
	VANDPD  X3, X0, X0

check:
	DECQ CX
	JGE  next
	RET

#define PHASE_UNIT  0(R8)
#define MIN_LOGIT   32(R8)
#define MAX_LOGIT   64(R8)
#define MINUS_LOG2E 96(R8)
#define ROUNDER     128(R8)
#define LN2         160(R8)
#define ONE         192(R8)
#define TAYLOR(i)   (224+32*i)(R8)

#define HORNER(i) \
	VMULPD Y4, Y2, Y2 \
	VADDPD TAYLOR(i), Y2, Y2

// The work is split over three loops, with the values between them in the
// frame, which has room for blockPositions of each.
// One loop would be a chain too long for the CPU to overlap its turns.
#define SHARES 0
#define VALUES 4096

// func squaredErrorAVX2(pairs []pair, phases []uint8, targets []float32, constants *[17][lanes]float64, loss *[lanes]float64)
TEXT ·squaredErrorAVX2(SB), 0, $8192-88
	MOVQ    pairs_len+8(FP), R13
	TESTQ   R13, R13
	JZ      done
	MOVQ    phases_base+24(FP), SI
	MOVQ    targets_base+48(FP), BX
	MOVQ    constants+72(FP), R8
	MOVQ    SP, R9
	MOVQ    pairs_base+0(FP), DI
	XORQ    CX, CX

taper:
	VMOVUPD     0(DI), X2
	VMOVUPD     16(DI), X3
	VINSERTF128 $1, 32(DI), Y2, Y2
	VINSERTF128 $1, 48(DI), Y3, Y3
	VUNPCKLPD   Y3, Y2, Y4           // middlegame
	VUNPCKHPD   Y3, Y2, Y5           // endgame
	VPMOVZXBD   (SI)(CX*1), X1
	VCVTDQ2PD   X1, Y1
	VMULPD      PHASE_UNIT, Y1, Y1
	VMOVUPD     Y1, SHARES(R9)(CX*8)
	VSUBPD      Y5, Y4, Y4
	VMULPD      Y1, Y4, Y4
	VADDPD      Y5, Y4, Y4           // score
	VMAXPD      MIN_LOGIT, Y4, Y4
	VMINPD      MAX_LOGIT, Y4, Y4
	VMULPD      MINUS_LOG2E, Y4, Y4
	VMOVUPD     Y4, VALUES(R9)(CX*8) // power
	ADDQ        $64, DI
	ADDQ        $4, CX
	CMPQ        CX, R13
	JLT         taper
	XORQ        CX, CX

exponential:
	VMOVUPD VALUES(R9)(CX*8), Y4
	VADDPD  ROUNDER, Y4, Y5      // rounded
	VSUBPD  ROUNDER, Y5, Y2
	VSUBPD  Y2, Y4, Y4
	VMULPD  LN2, Y4, Y4          // r
	VMOVUPD TAYLOR(0), Y2
	HORNER(1)
	HORNER(2)
	HORNER(3)
	HORNER(4)
	HORNER(5)
	HORNER(6)
	HORNER(7)
	HORNER(8)
	HORNER(9)
	VPSLLQ  $52, Y5, Y5
	VPADDQ  Y5, Y2, Y2
	VMOVUPD Y2, VALUES(R9)(CX*8) // exp(-score)
	ADDQ    $4, CX
	CMPQ    CX, R13
	JLT     exponential
	MOVQ    pairs_base+0(FP), DI
	XORQ    CX, CX
	VXORPD  Y0, Y0, Y0
	VMOVUPD ONE, Y6

slope:
	VADDPD       VALUES(R9)(CX*8), Y6, Y2
	VDIVPD       Y2, Y6, Y2               // p
	VCVTPS2PD    (BX)(CX*4), Y3
	VSUBPD       Y3, Y2, Y3               // miss
	VMULPD       Y3, Y3, Y4
	VADDPD       Y4, Y0, Y0
	VSUBPD       Y2, Y6, Y4
	VMULPD       Y4, Y2, Y2
	VADDPD       Y3, Y3, Y3
	VMULPD       Y3, Y2, Y2               // slope
	VMULPD       SHARES(R9)(CX*8), Y2, Y4 // middlegame
	VSUBPD       Y4, Y2, Y5               // endgame
	VUNPCKLPD    Y5, Y4, Y2
	VUNPCKHPD    Y5, Y4, Y3
	VMOVUPD      X2, 0(DI)
	VMOVUPD      X3, 16(DI)
	VEXTRACTF128 $1, Y2, 32(DI)
	VEXTRACTF128 $1, Y3, 48(DI)
	ADDQ         $64, DI
	ADDQ         $4, CX
	CMPQ         CX, R13
	JLT          slope

	MOVQ    loss+80(FP), AX
	VADDPD  (AX), Y0, Y0
	VMOVUPD Y0, (AX)
	VZEROUPPER

done:
	RET
