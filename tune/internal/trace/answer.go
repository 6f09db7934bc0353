package trace

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
)

// Answer is what a program says of one position, for the first player.
type Answer struct {
	Score float64
	// Phase is the middlegame's share, from 0 to 1.
	Phase float64
	// Scale is how many times the endgame weights of tapered terms count.
	Scale float64
	// Counts has each term at most once, and none that cancels.
	Counts []Count
	// Rest is the part of the program's score that the terms do not explain.
	Rest float64
	// PhaseGap is what the terms add up to in the middlegame, less their sum in the endgame.
	PhaseGap float64
}

// scaleOf returns how many times a term's endgame weight counts.
func (a *Answer) scaleOf(term *Term) float64 {
	if term.Tapered {
		return a.Scale
	}
	return 1
}

const scalePrefix = "scale="

// Count is how often a term counts.
type Count struct {
	Term  int
	Times float64
}

// An answerReader reads one line at a time into the same Answer.
type answerReader struct {
	Answer
	terms []Term
	place []int // by term: 1 + its index in Counts, or 0
}

func newAnswerReader(terms []Term) *answerReader {
	return &answerReader{terms: terms, place: make([]int, len(terms))}
}

// read leaves the reader unusable if it fails.
func (r *answerReader) read(line []byte) (err error) {
	score, line := nextWord(line)
	phase, line := nextWord(line)
	if len(phase) == 0 || bytes.ContainsAny(phase, ":=") {
		return errors.New(`want "SCORE PHASE INDEX:COUNT..." or "SCORE PHASE scale=X INDEX:COUNT..."`)
	}
	if r.Score, err = number("score", score); err != nil {
		return err
	}
	r.Phase, err = number("phase", phase)
	if err != nil || r.Phase < 0 || r.Phase > 1 {
		return fmt.Errorf("the phase is the middlegame's share, from 0 to 1, not %.20q", phase)
	}
	line, err = r.readScale(line)
	if err != nil {
		return err
	}
	if err := r.readCounts(line); err != nil {
		return err
	}
	var middlegame, endgame float64
	kept := r.Counts[:0]
	for _, c := range r.Counts {
		r.place[c.Term] = 0
		if c.Times == 0 {
			continue
		}
		term := &r.terms[c.Term]
		middlegame += c.Times * term.Weights[0]
		endgame += c.Times * term.Weights[1] * r.scaleOf(term)
		kept = append(kept, c)
	}
	r.Counts, r.PhaseGap = kept, middlegame-endgame
	r.Rest = r.Score - (endgame + r.Phase*r.PhaseGap)
	return nil
}

// readScale takes scale=X off the start of the line, if it is there.
func (r *answerReader) readScale(line []byte) (rest []byte, err error) {
	word, rest := nextWord(line)
	scale, given := bytes.CutPrefix(word, []byte(scalePrefix))
	if !given {
		r.Scale = 1
		return line, nil
	}
	r.Scale, err = number("scale", scale)
	if err != nil || r.Scale < 0 || r.Scale > maxScale {
		return nil, fmt.Errorf("the scale is a factor from 0 to %d, such as 0.5 for 64/128, not %.20q", maxScale, scale)
	}
	return rest, nil
}

func (r *answerReader) readCounts(line []byte) (err error) {
	counts := r.Counts[:0]
	for len(line) > 0 {
		term, times, length := plainCount(line)
		if length == 0 || term >= len(r.terms) {
			var word []byte
			word, line = nextWord(line)
			if len(word) == 0 {
				break
			}
			if term, times, err = r.count(word); err != nil {
				return err
			}
		}
		line = line[length:]
		// A term may be listed more than once, as for each side.
		if r.place[term] != 0 {
			counts[r.place[term]-1].Times += times
			continue
		}
		counts = append(counts, Count{term, times})
		r.place[term] = len(counts)
	}
	r.Counts = counts
	return nil
}

// plainCount reads what most of a trace is: a space, an index and a count of one
// digit. The length is 0 if the text starts otherwise.
func plainCount(text []byte) (term int, times float64, length int) {
	const longestIndex = 5
	i := 1
	for ; i < len(text) && i <= longestIndex && text[i]-'0' <= 9; i++ {
		term = 10*term + int(text[i]-'0')
	}
	if text[0] != ' ' || i == 1 || i+2 >= len(text) || text[i] != ':' {
		return 0, 0, 0
	}
	negative := 0
	if text[i+1] == '-' {
		negative = 1
	}
	i += 1 + negative
	if text[i]-'0' > 9 || i+1 < len(text) && text[i+1] != ' ' {
		return 0, 0, 0
	}
	return term, float64((1 - 2*negative) * int(text[i]-'0')), i + 1
}

func (r *answerReader) count(word []byte) (term int, times float64, err error) {
	index, count, paired := bytes.Cut(word, []byte(":"))
	if bytes.HasPrefix(word, []byte(scalePrefix)) {
		return 0, 0, errors.New("scale= comes once, straight after the phase")
	}
	if !paired {
		return 0, 0, fmt.Errorf("want INDEX:COUNT, not %.20q", word)
	}
	term, err = strconv.Atoi(string(index))
	if err != nil || term < 0 || term >= len(r.terms) {
		return 0, 0, fmt.Errorf("the index %.20q is out of range: the %d terms count from 0", index, len(r.terms))
	}
	times, err = number("count", count)
	return term, times, err
}

func nextWord(text []byte) (word, rest []byte) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' {
		end++
	}
	return text[start:end], text[end:]
}
