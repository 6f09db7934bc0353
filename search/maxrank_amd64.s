#include "textflag.h"

// SSE2 has no maximum of 32-bit integers, but positive ones order as floats do.
#define FOLD(OFFSET, A, B) \
	MOVUPS OFFSET(SI), A \
	MAXPS  A, B

// func maxRank(ranks []rank) rank
TEXT ·maxRank(SB), NOSPLIT, $0-28
	MOVQ  ranks_base+0(FP), SI
	MOVQ  ranks_len+8(FP), CX
	XORPS X0, X0
	XORPS X1, X1

block:
	FOLD(0, X2, X0)
	FOLD(16, X3, X1)
	FOLD(32, X2, X0)
	FOLD(48, X3, X1)
	FOLD(64, X2, X0)
	FOLD(80, X3, X1)
	FOLD(96, X2, X0)
	FOLD(112, X3, X1)
	ADDQ $128, SI
	SUBQ $32, CX
	JGT  block

	MAXPS  X1, X0
	PSHUFD $0x4e, X0, X1
	MAXPS  X1, X0
	PSHUFD $0xb1, X0, X1
	MAXPS  X1, X0
	MOVL   X0, ret+24(FP)
	RET
