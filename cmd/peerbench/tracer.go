package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Where each array of the tracer's 800 terms starts.
const (
	valueTerms    = 0
	squareTerms   = valueTerms + 5
	nearKingTerms = squareTerms + 6*64
	phalanxTerms  = nearKingTerms + 5*64
	invaderTerms  = phalanxTerms + 64
	tempoTerm     = invaderTerms + 26
	tracedTerms   = tempoTerm + 1
)

const pieceLetters = "pnbrqk"

var (
	pieceValues = [6]int{100, 300, 300, 500, 900}
	piecePhases = [6]int{0, 1, 1, 2, 4}
)

// runTracer speaks the trace protocol for a chess evaluation of the usual kind.
func runTracer(in io.Reader, to io.Writer) error {
	out := bufio.NewWriter(to)
	for kind, value := range pieceValues[:5] {
		fmt.Fprintf(out, "term value[%d] %d %[2]d\n", kind, value)
	}
	for i := range nearKingTerms - squareTerms {
		fmt.Fprintf(out, "term square[%d][%d] 0 0\n", i/64, i%64)
	}
	for i := range phalanxTerms - nearKingTerms {
		fmt.Fprintf(out, "term near_king[%d][%d] 0 0\n", i/64, i%64)
	}
	for i := range invaderTerms - phalanxTerms {
		fmt.Fprintf(out, "term phalanx[%d] 0 0\n", i)
	}
	for i := range tempoTerm - invaderTerms {
		fmt.Fprintf(out, "term invaders[%d] 0 0\n", i)
	}
	fmt.Fprint(out, "term tempo 0\nready\n")
	var t trace
	for lines := bufio.NewScanner(in); lines.Scan(); {
		if _, err := out.Write(t.of(lines.Bytes())); err != nil {
			return err
		}
	}
	return out.Flush()
}

type trace struct {
	counts [tracedTerms]int
	seen   []int
	line   []byte
}

func (t *trace) count(term, sign int) {
	t.counts[term] += sign
	t.seen = append(t.seen, term)
}

func (t *trace) of(fen []byte) []byte {
	placement, rest, _ := bytes.Cut(fen, []byte(" "))
	var board [65]byte // from a8
	square := 0
	for _, c := range placement {
		if c > '8' {
			board[square], square = c, square+1
		} else if c != '/' {
			square += int(c - '0')
		}
	}
	kings := [2]int{bytes.IndexByte(board[:], 'K'), bytes.IndexByte(board[:], 'k')}
	var invaders [2]int
	score, phase := 0, 0
	for square, letter := range board {
		if letter == 0 {
			continue
		}
		side, kind := int(letter>>5&1), strings.IndexByte(pieceLetters, letter|' ')
		sign, relative := 1-2*side, square^(56*side)
		score += sign * pieceValues[kind]
		phase += piecePhases[kind]
		invaders[side] += 1 - relative/32
		t.count(squareTerms+64*kind+relative, sign)
		if pieceLetters[kind] == 'k' {
			continue
		}
		ranks, files := square/8-kings[1-side]/8, square%8-kings[1-side]%8
		t.count(valueTerms+kind, sign)
		t.count(nearKingTerms+64*kind+8*max(ranks, -ranks)+max(files, -files), sign)
		if kind == 0 && square%8 < 7 && board[square+1] == letter {
			t.count(phalanxTerms+relative, sign)
		}
	}
	t.count(invaderTerms+invaders[0], 1)
	t.count(invaderTerms+invaders[1], -1)
	t.count(tempoTerm, 1-2*strings.IndexByte("wb", rest[0]))

	t.line = strconv.AppendInt(t.line[:0], int64(score), 10)
	t.line = strconv.AppendFloat(append(t.line, ' '), float64(min(phase, 24))/24, 'f', 4, 64)
	for _, term := range t.seen {
		if t.counts[term] != 0 {
			t.line = strconv.AppendInt(append(t.line, ' '), int64(term), 10)
			t.line = strconv.AppendInt(append(t.line, ':'), int64(t.counts[term]), 10)
			t.counts[term] = 0
		}
	}
	t.seen = t.seen[:0]
	return append(t.line, '\n')
}
