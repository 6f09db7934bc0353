package labelled

import "github.com/sparchess/spar/rules"

// An inversionCheck detects scores that are negated for both players. It holds them against
// material alone, since results may have been adjudicated by those very scores.
type inversionCheck struct {
	// A game's rows are alike, so it casts one vote for each player to move.
	game, games [2]agreement
	// Rows that stand alone are split by whether the side to move is ahead. In a suite of
	// sacrifices, sound scores run against material for the side that is behind.
	moverAhead, moverBehind agreement
}

// add takes a row with a clear score, of a given sign.
func (c *inversionCheck) add(row *Row, sign int, alone bool) {
	// Counting material is costly, and a game that has agreed so often has cast its vote.
	const settled = 4
	turn := row.Position.Turn()
	if !alone && c.game[turn].with >= settled+c.game[turn].against {
		return
	}
	// A mate outweighs material, and in a game from a file material may be a burden.
	if row.Score.IsDecisive() || !row.Position.Variant().Info().BuiltIn {
		return
	}
	lead := leader(&row.Position)
	votes := &c.game[turn]
	switch {
	case alone && lead == Favoured(turn):
		votes = &c.moverAhead
	case alone:
		votes = &c.moverBehind
	}
	votes.add(float32(sign * lead))
}

// total adds the open game to those that have ended. A sacrifice sets the score against
// material for a while, so only a game in which it is so nearly throughout votes against.
func (c *inversionCheck) total() [2]agreement {
	const fewestRows, againstToOneWith = 4, 3
	games := c.games
	for side, rows := range c.game {
		switch {
		case rows.against >= fewestRows+againstToOneWith*rows.with:
			games[side].against++
		case rows.with > rows.against:
			games[side].with++
		}
	}
	return games
}

func (c *inversionCheck) endGame() { c.games, c.game = c.total(), [2]agreement{} }

func (c *inversionCheck) merge(other *inversionCheck) {
	for side, games := range other.total() {
		c.games[side] = c.games[side].plus(games)
	}
	c.moverAhead = c.moverAhead.plus(other.moverAhead)
	c.moverBehind = c.moverBehind.plus(other.moverBehind)
}

func (c *inversionCheck) inGames() bool {
	const fewestGames, againstToOneWith = 3, 3
	contradicts := func(games agreement) bool { return games.against >= fewestGames+againstToOneWith*games.with }
	games := c.total()
	return contradicts(games[rules.First]) && contradicts(games[rules.Second])
}

func (c *inversionCheck) inLoneRows() bool {
	return overwhelms(c.moverAhead.against, c.moverAhead.with) && overwhelms(c.moverBehind.against, c.moverBehind.with)
}
