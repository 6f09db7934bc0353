package rules

import (
	"fmt"
	"slices"
	"strings"
)

// SAN returns a legal move in standard algebraic notation. As in coordinates, the
// square is where the mover lands, even in a jump capture. A Pawn that changes
// file names the one that it leaves, capture or not: "cd4". A drop is as in
// coordinates, and a shogi promotion is "c7=+P". A move that declines one gets no "+", which would read as taking it.
func (p *Position) SAN(m Move) string {
	text := p.appendBareSAN(make([]byte, 0, 8), m)
	after := *p
	after.Play(m)
	if after.inCheck {
		if after.Outcome().Termination == Checkmate {
			return string(append(text, '#'))
		}
		if !p.declinesToTurn(m) {
			text = append(text, '+')
		}
	}
	return string(text)
}

func (p *Position) declinesToTurn(m Move) bool {
	if m.IsDrop() || m.IsPromotion() || p.design.turned[p.board[m.From()].Kind()] == NoKind {
		return false
	}
	_, err := p.ParseMove(m.String() + "+")
	return err == nil
}

// Line returns moves from the position in SAN with their numbers: 4... Nf6 5. d4 e6.
func (p *Position) Line(moves ...Move) string {
	position := *p
	var words []string
	for i, move := range moves {
		if position.Turn() == First {
			words = append(words, fmt.Sprintf("%d.", position.MoveNumber()))
		} else if i == 0 {
			words = append(words, fmt.Sprintf("%d...", position.MoveNumber()))
		}
		words = append(words, position.SAN(move))
		position.Play(move)
	}
	return strings.Join(words, " ")
}

func (p *Position) appendBareSAN(text []byte, m Move) []byte {
	v, from, to := p.Variant(), m.From(), m.To()
	switch kind := p.board[from].Kind(); {
	case m.IsDrop():
		return append(text, m.String()...)
	case m&castleFlag != 0 && m.Victim() > from:
		return append(text, "O-O"...)
	case m&castleFlag != 0:
		return append(text, "O-O-O"...)
	case kind != Pawn || !v.hasPawn():
		text = p.appendOrigin(append(text, v.Piece(kind).Letter...), m)
	case p.game == custom && p.hasRivalOnFile(m):
		text = from.appendName(text)
	case m.IsCapture() || from.File() != to.File():
		text = append(text, 'a'+byte(from.File()))
	}
	if m.IsCapture() {
		text = append(text, 'x')
	}
	text = to.appendName(text)
	if m.IsPromotion() {
		text = append(append(text, '='), v.Piece(p.Promotion(m)).Letter...)
	}
	return text
}

// hasRivalOnFile reports whether a like piece on the mover's file can land where it does.
func (p *Position) hasRivalOnFile(m Move) bool {
	var buffer [128]Move
	return slices.ContainsFunc(p.AppendMoves(buffer[:0], All), func(other Move) bool {
		from := other.From()
		alike := from != m.From() && p.board[from] == p.board[m.From()]
		return alike && other.To() == m.To() && from.File() == m.From().File()
	})
}

// appendOrigin appends as much of m's origin as tells it from its rivals.
func (p *Position) appendOrigin(text []byte, m Move) []byte {
	var buffer [128]Move
	var rival, sameFile, sameRank bool
	from := m.From()
	for _, other := range p.AppendMoves(buffer[:0], All) {
		if origin := other.From(); other.To() == m.To() && origin != from && p.board[origin] == p.board[from] {
			rival = true
			sameFile = sameFile || origin.File() == from.File()
			sameRank = sameRank || origin.Rank() == from.Rank()
		}
	}
	if rival && (!sameFile || sameRank) {
		text = append(text, 'a'+byte(from.File()))
	}
	if sameFile {
		text = from.appendRank(text)
	}
	return text
}

// sanPattern is what a move's text says about it.
type sanPattern struct {
	kind, promotion Kind
	file, rank      int // of the origin, or unstated
	to              Square
	capture         bool
}

const unstated = -1

// ParseSAN returns the legal move written in SAN or in coordinates. It forgives
// what people and programs add or drop: needless origins, "x", "-", "=", marks
// such as "+" and "!?", and zeros in castling.
func (p *Position) ParseSAN(text string) (Move, error) {
	bare := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(text, "+#!?"), "e.p."), "+#!?= ")
	if strings.Contains(bare, "@") {
		return p.findDrop(text, bare)
	}
	if c, ok := p.splitCoordinates(bare); ok && bare[0] >= 'a' {
		return p.findMarkedMove(text, c)
	}
	switch strings.ToUpper(strings.ReplaceAll(bare, "0", "O")) {
	case "O-O":
		return p.findCastling(text, true)
	case "O-O-O":
		return p.findCastling(text, false)
	}
	pattern, ok := p.readPattern(bare)
	if ok {
		return p.findMarkedPattern(text, pattern)
	}
	if c, ok := p.splitCoordinates(bare); ok {
		return p.findMarkedMove(text, c)
	}
	return NoMove, fmt.Errorf("%q is not a %s move in SAN or coordinates", text, p.Variant())
}

// findMarkedMove takes a + after coordinates for a promotion where there is one, and otherwise for a check.
func (p *Position) findMarkedMove(text string, c coordinates) (Move, error) {
	if turning, ok := p.splitCoordinates(strings.TrimRight(text, "#!?")); ok && turning != c {
		if m, err := p.findMove(text, turning); err == nil {
			return m, nil
		}
	}
	return p.findMove(text, c)
}

// findMarkedPattern takes a + for a promotion, as shogi players write it, unless it could as well be a check.
func (p *Position) findMarkedPattern(text string, pattern sanPattern) (Move, error) {
	plain, err := p.findPattern(text, pattern)
	marks, turned := strings.TrimRight(text, "!?"), p.design.turned[pattern.kind]
	if turned == NoKind || pattern.promotion != NoKind || !strings.HasSuffix(marks, "+") ||
		strings.HasSuffix(marks, "=+") {
		return plain, err
	}
	pattern.promotion = turned
	turning, turningErr := p.findPattern(text, pattern)
	if turningErr != nil {
		return plain, err
	}
	if after := *p; err == nil {
		if after.Play(plain); after.inCheck {
			return NoMove, fmt.Errorf("ambiguous move %s: it could be %s or %s", text, p.SAN(plain), p.SAN(turning))
		}
	}
	return turning, nil
}

func (p *Position) findCastling(text string, short bool) (Move, error) {
	for _, m := range p.LegalMoves() {
		if m&castleFlag != 0 && short == (m.Victim() > m.From()) {
			return m, nil
		}
	}
	return NoMove, illegalMove(text, p.Variant().sideName(p.turn)+" cannot castle that way here")
}

func (p *Position) readPattern(text string) (pattern sanPattern, ok bool) {
	v := p.Variant()
	pattern = sanPattern{kind: Pawn, file: unstated, rank: unstated}
	if piece, rest := v.cutPiece(text); piece != NoPiece && piece.Side() == First {
		pattern.kind, text = piece.Kind(), rest
	} else if !v.hasPawn() {
		return pattern, false
	}
	if end := strings.LastIndexAny(text, "0123456789") + 1; end < len(text) {
		piece, rest := v.cutPiece(strings.TrimPrefix(text[end:], "="))
		if piece == NoPiece || rest != "" {
			return pattern, false
		}
		pattern.promotion, text = piece.Kind(), text[:end]
	}
	landing := max(0, len(strings.TrimRight(text, "0123456789"))-1)
	pattern.to, ok = v.design.parseSquare(text[landing:])
	if !ok {
		return pattern, false
	}
	origin := strings.TrimSuffix(text[:landing], "-")
	origin, pattern.capture = strings.CutSuffix(origin, "x")
	if origin != "" && 'a' <= origin[0] && int(origin[0]-'a') < max(v.Files(), NarrowFiles) {
		pattern.file, origin = int(origin[0]-'a'), origin[1:]
	}
	pattern.rank, origin = v.design.cutRank(origin)
	return pattern, origin == ""
}

func (s sanPattern) fitsOrigin(p *Position, from Square) bool {
	return p.board[from] == PieceOf(p.turn, s.kind) &&
		(s.file == unstated || s.file == from.File()) && (s.rank == unstated || s.rank == from.Rank())
}

// closeness ranks the moves that fit a pattern by how literally they match it.
func (s sanPattern) closeness(m Move) (points int) {
	if s.capture == m.IsCapture() {
		points += 2
	}
	if s.kind == Pawn && s.file == unstated && m.From().File() == m.To().File() {
		points++
	}
	return points
}

func (p *Position) findPattern(text string, pattern sanPattern) (Move, error) {
	var buffer [128]Move
	best, rival := NoMove, NoMove
	for _, m := range p.AppendMoves(buffer[:0], All) {
		switch {
		case m.To() != pattern.to || p.Promotion(m) != pattern.promotion || !pattern.fitsOrigin(p, m.From()):
		case pattern.capture && !m.IsCapture(), m&castle960Flags == castle960Flags:
			// In chess+960 a King may step to where it could castle, and "Kc1" is the step.
		case best == NoMove || pattern.closeness(m) > pattern.closeness(best):
			best, rival = m, NoMove
		case pattern.closeness(m) == pattern.closeness(best):
			rival = m
		}
	}
	switch {
	case rival != NoMove:
		return NoMove, fmt.Errorf("ambiguous move %s: it could be %s or %s", text, p.SAN(best), p.SAN(rival))
	case best == NoMove:
		return NoMove, illegalMove(text, p.whyNoneFits(pattern))
	}
	return best, nil
}

func (p *Position) whyNoneFits(pattern sanPattern) string {
	if len(p.LegalMoves()) == 0 {
		return "the game is over by " + string(p.ending().Termination)
	}
	for _, m := range append(p.LegalMoves(), p.pieceMoves()...) {
		if m.namedSquare() == pattern.to && pattern.fitsOrigin(p, m.From()) {
			if pattern.capture && !m.IsCapture() {
				return "that move captures nothing"
			}
			return p.whyIllegal(m.From(), m.To())
		}
	}
	var origins []Square
	for s := p.side(p.turn); s.any(); s = s.rest() {
		if pattern.fitsOrigin(p, s.first()) {
			origins = append(origins, s.first())
		}
	}
	if len(origins) == 1 {
		return p.whyIllegal(origins[0], pattern.to)
	}
	v := p.Variant()
	piece := v.Piece(pattern.kind)
	reason := fmt.Sprintf("%s has no %s that can go to %s", v.sideName(p.turn), piece.Name, pattern.to)
	if len(origins) > 0 {
		reason += fmt.Sprintf(". A %s %s", piece.Name, piece.predicate())
	}
	return reason
}
