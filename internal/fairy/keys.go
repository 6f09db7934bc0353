package fairy

import (
	"fmt"
	"slices"
	"strings"
)

// What Fairy-Stockfish's keys are. A key that has a side is listed without it.

// A slot is one of Fairy-Stockfish's types of piece, named as its key is.
type slot string

const (
	pawn      slot = "pawn"
	king      slot = "king"
	shogiPawn slot = "shogiPawn"
	soldier   slot = "soldier"
	anySlot   slot = "*"
)

// A standard is a type of piece that Fairy-Stockfish defines.
type standard struct {
	slot
	betza string
	value int // or 0, for Spar to estimate
}

// standards is in the order in which their keys are read, and backward in that of a FEN's hands.
var standards = []standard{
	{pawn, "fmWfceF", 0}, {"knight", "N", 300}, {"bishop", "B", 300}, {"rook", "R", 500}, {"queen", "Q", 900},
	{"fers", "F", 0}, {"alfil", "A", 0}, {"fersAlfil", "FA", 0}, {"silver", "FfW", 0}, {"aiwok", "RNF", 0},
	{"bers", "RF", 0}, {"archbishop", "BN", 800}, {"chancellor", "RN", 850}, {"amazon", "QN", 1250},
	{"knibis", "mNcB", 0}, {"biskni", "mBcN", 0}, {"kniroo", "mNcR", 0}, {"rookni", "mRcN", 0},
	{shogiPawn, "fW", 0}, {"lance", "fR", 0}, {"shogiKnight", "fN", 0}, {"gold", "WfF", 0}, {"dragonHorse", "BW", 0},
	{"clobber", "cW", 0}, {"breakthrough", "fmWfF", 0}, {"immobile", "", 0}, {"cannon", "mRcpR", 0},
	{"janggiCannon", "pR", 0}, {soldier, "fsW", 0}, {"horse", "nN", 0}, {"elephant", "nA", 0},
	{"janggiElephant", "nZ", 0}, {"banner", "RcpRnN", 0}, {"wazir", "W", 0}, {"commoner", "K", 0}, {"centaur", "KN", 0},
}

const customSlots = 25

var slots = func() (all []standard) {
	all = slices.Clone(standards)
	for i := range customSlots {
		all = append(all, standard{slot: slot(fmt.Sprint("customPiece", i+1))})
	}
	return append(all, standard{king, "K", 0})
}()

func (s slot) isCustom() bool { return strings.HasPrefix(string(s), "customPiece") }

func (s slot) mobilityKey(side string) string {
	return "mobilityRegion" + side + strings.ToUpper(string(s[:1])) + string(s[1:])
}

var sideNames = [2]string{"White", "Black"}

// defaults holds the keys that Spar honours, other than those that name pieces.
var defaults = map[string]string{
	"maxRank": "8", "maxFile": "8", "startFen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
	"promotionRegionWhite": "*8", "promotionRegionBlack": "*1",
	"mandatoryPawnPromotion": "true", "mandatoryPiecePromotion": "false",
	"doubleStep": "true", "doubleStepRegionWhite": "*2", "doubleStepRegionBlack": "*7",
	"tripleStepRegionWhite": "-", "tripleStepRegionBlack": "-",
	"enPassantRegionWhite": everywhere, "enPassantRegionBlack": everywhere,
	"castling": "true", "castlingKingsideFile": "g", "castlingQueensideFile": "c", "castlingRank": "1",
	"castlingKingFile": "e", "castlingRookKingsideFile": "l", "castlingRookQueensideFile": "a",
	"checking": "true", "checkCounting": "false", "flyingGeneral": "false", "soldierPromotionRank": "1",
	"mustCapture": "false", "blastOnCapture": "false", "immobilityIllegal": "false",
	"pieceDrops": "false", "capturesToHand": "false", "dropLoop": "false", "dropChecks": "true",
	"firstRankPawnDrops": "false", "promotionZonePawnDrops": "false", "dropNoDoubledCount": "1",
	"dropRegionWhite": everywhere, "dropRegionBlack": everywhere, "shogiPawnDropMateIllegal": "false",
	"nMoveRule": "50", "nFoldRule": "3", "nFoldValue": "draw", "nFoldValueAbsolute": "false",
	"perpetualCheckIllegal": "false", "stalemateValue": "draw", "checkmateValue": "loss",
	"extinctionValue": "none", "extinctionClaim": "false", "extinctionPseudoRoyal": "false",
	"extinctionPieceCount": "0", "extinctionOpponentPieceCount": "0",
	"flagRegionWhite": "-", "flagRegionBlack": "-", "flagPieceCount": "1", "flagPieceBlockedWin": "false",
	"flagMove": "false", "flagPieceSafe": "false",
}

const everywhere = "*1 *2 *3 *4 *5 *6 *7 *8 *9 *10"

// pieceDefaults holds the keys whose values are the letters of pieces.
var pieceDefaults = map[string][]slot{
	"promotionPawnTypesWhite": {pawn}, "promotionPawnTypesBlack": {pawn},
	"promotionPieceTypesWhite": nil, "promotionPieceTypesBlack": nil,
	"enPassantTypesWhite": {pawn}, "enPassantTypesBlack": {pawn},
	"nMoveRuleTypesWhite": {pawn}, "nMoveRuleTypesBlack": {pawn},
	"castlingKingPieceWhite": {king}, "castlingKingPieceBlack": {king},
	"castlingRookPiecesWhite": {"rook"}, "castlingRookPiecesBlack": {"rook"},
	"flagPieceWhite": {anySlot}, "flagPieceBlack": {anySlot},
	"dropNoDoubled": nil, "extinctionPieceTypes": nil,
}

// A shorthand is a key that sets others, unless its section sets those too.
type shorthand struct {
	key  string
	sets []string
}

func forBoth(keys ...string) (sided []string) {
	for _, key := range keys {
		sided = append(sided, key+"White", key+"Black")
	}
	return sided
}

// shorthands is in the order in which they override each other.
var shorthands = func() []shorthand {
	all := []shorthand{
		{"whiteFlag", []string{"flagRegionWhite"}}, {"blackFlag", []string{"flagRegionBlack"}},
		{"whiteDropRegion", []string{"dropRegionWhite"}}, {"blackDropRegion", []string{"dropRegionBlack"}},
		{"castlingRookPiece", forBoth("castlingRookPieces")},
		{"pawnTypes", forBoth("promotionPawnTypes", "enPassantTypes", "nMoveRuleTypes")},
	}
	for _, key := range strings.Fields(`promotionPawnTypes promotionPieceTypes enPassantRegion enPassantTypes
		castlingKingPiece castlingRookPieces nMoveRuleTypes flagPiece flagRegion pass passOnStalemate`) {
		all = append(all, shorthand{key, forBoth(key)})
	}
	return all
}()

// unsupported holds the keys that Spar cannot honour unless they are off, and what each is about.
var unsupported = map[string]string{
	"chess960": "shuffled starts", "twoBoards": "a second board",
	"sittuyinPromotion": "promotion in place", "piecePromotionOnCapture": "promotion only by capture",
	"pieceDemotion": "demotion", "dropPromoted": "drops of promoted pieces",
	"blastImmuneTypes": "pieces that survive their own explosion", "mutuallyImmuneTypes": "immunity from capture",
	"petrifyOnCaptureTypes": "walls", "wallingRule": "walls", "wallOrMove": "walls",
	"castlingDroppedPiece": "castling with dropped pieces", "oppositeCastling": "castling that the opponent's limits",
	"castlingWins": "wins by castling", "mustDrop": "compulsory drops",
	"enclosingDrop": "drops that depend on their neighbours", "dropOnTop": "drops that depend on their neighbours",
	"sittuyinRookDrop": "sittuyin's drops", "dropOppositeColoredBishop": "drops that depend on colour",
	"gating": "gating", "seirawanGating": "gating", "cambodianMoves": "gating",
	"diagonalLines": "the lines of a janggi palace", "bikjangRule": "bikjang",
	"passWhite": "passing", "passBlack": "passing", "passOnStalemateWhite": "passing",
	"passOnStalemateBlack": "passing",
	"makpongRule":          "a King that may not leave check", "flipEnclosedPieces": "flipping",
	"moveRepetitionIllegal": "a ban on repeating moves", "shatarMateRule": "shatar's mates",
	"chasingRule":         "rules on chasing; add chasingRule = none to have a chase that repeats drawn",
	"stalematePieceCount": "results by counting pieces", "materialCounting": "results by counting pieces",
	"countingRule": "counting rules", "dupleCheck": "duple check",
	"connectN": "rows of pieces", "connectNxN": "rows of pieces", "collinearN": "rows of pieces",
	"connectRegion1White": "connections", "connectRegion1Black": "connections",
}

func isOff(value string) bool { return slices.Contains([]string{"false", "none", "0", "-", ""}, value) }

// ignored lists the keys that guide a GUI or an evaluation, or that only adjust an unsupported rule.
var ignored = strings.Fields(`variantTemplate pieceToCharTable pocketSize pieceValueMg pieceValueEg nnueAlias
	petrifyBlastPieces mustDropType enclosingDropStart wallingRegion wallingRegionWhite wallingRegionBlack
	connectPieceTypes connectHorizontal connectVertical connectDiagonal connectValue
	connectRegion2White connectRegion2Black adjudicateFullBoard`)

// ownKeys lists those that are read one by one.
var ownKeys = strings.Fields("promotionLimit promotedPieceType promotionRank doubleStepRank doubleStepRankMin")

func knownKeys() (keys []string) {
	for key := range defaults {
		keys = append(keys, key)
	}
	for key := range pieceDefaults {
		keys = append(keys, key)
	}
	for key := range unsupported {
		keys = append(keys, key)
	}
	for _, s := range shorthands {
		keys = append(keys, s.key)
	}
	for _, s := range slots {
		keys = append(keys, string(s.slot), s.mobilityKey("White"), s.mobilityKey("Black"))
	}
	return slices.Sorted(slices.Values(slices.Concat(keys, ignored, ownKeys)))
}
