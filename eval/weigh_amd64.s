#include "textflag.h"

#define ROW 128 // bytes in one side's counts, or in one phase's weights

// TOTAL sums the four 32-bit lanes of R into its lowest.
#define TOTAL(R) \
	PSHUFD $0x4e, R, X2 \
	PADDL  X2, R        \
	PSHUFD $0xb1, R, X2 \
	PADDL  X2, R

// func weigh(counts *rules.TraitBlock, weights *traitWeights) (middlegame, endgame Score)
TEXT ·weigh(SB), NOSPLIT, $0-24
	MOVQ counts+0(FP), SI
	MOVQ weights+8(FP), DI
	PXOR X0, X0
	PXOR X1, X1
	XORQ AX, AX

eight:
	MOVOU   (SI)(AX*1), X2
	MOVOU   ROW(SI)(AX*1), X3
	PSUBW   X3, X2
	MOVOU   (DI)(AX*1), X3
	MOVOU   ROW(DI)(AX*1), X4
	PMADDWL X2, X3
	PMADDWL X2, X4
	PADDL   X3, X0
	PADDL   X4, X1
	ADDQ    $16, AX
	CMPQ    AX, $ROW
	JNE     eight

	TOTAL(X0)
	TOTAL(X1)
	MOVL X0, middlegame+16(FP)
	MOVL X1, endgame+20(FP)
	RET
