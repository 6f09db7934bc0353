package rules

import "github.com/sparchess/spar/internal/gamefile"

// Info describes a game, apart from its pieces and the size of its board.
type Info struct {
	Title   string    // the game's name in prose
	Sides   [2]string // what it calls each [Side], such as "Red"
	Summary string    // the rules other than the pieces' moves, one to a line

	BuiltIn    bool // it has its own code, unlike a custom game
	Chess960   bool // it is chess+960
	Asymmetric bool // the rules, castling apart, tell left from right

	River SquareSet

	// A piece that [Variant.HasGoal] wins by GoalEnding when it reaches one of its side's Goals.
	Goals      [2]SquareSet
	GoalEnding Termination

	Hands  bool // pieces can be dropped; see [Position.Held]
	Checks int  // the most that a side needs to win, if they are counted; see [Position.ChecksLeft]
	// Compulsory tells whether a player who can capture must, and Explosive whether captures explode.
	Compulsory, Explosive bool
	// Misere tells whether a player wins by running out of pieces, or by being mated.
	Misere bool

	ExtinctionEnding    Termination // or "", if no kind's dying out ends the game
	PerpetualCheckLoses bool
	// BareRoyalCannotWin is set in a custom game where that is certain of a side with only its royal piece.
	BareRoyalCannotWin bool

	// HasLead tells whether captures score points; see [Position.Lead]. A lead of
	// WinningLead wins by LeadEnding. Those two are also set if only an option adds the rule.
	HasLead     bool
	WinningLead int
	LeadEnding  Termination
}

// Info describes the game.
func (v *Variant) Info() Info { return v.info }

func (v *Variant) describe() Info {
	d := v.design
	info := Info{
		Title: d.title, Sides: d.sideNames, Summary: d.summary,
		BuiltIn: v.game != custom, Chess960: v.isChess960(), Asymmetric: d.asymmetric,
		River: d.river, Goals: d.goals, GoalEnding: d.goalName,
		HasLead: v.hasLead(), WinningLead: int(d.winningLead), LeadEnding: d.leadName,
	}
	if g := d.custom; g != nil {
		g.describe(&info)
	}
	for _, o := range d.options {
		if v.options&o.flag != 0 {
			info.Summary += "\n" + o.summary
		}
	}
	return info
}

func (g *customGame) describe(info *Info) {
	rules := g.rules
	info.Hands, info.Checks = rules.Hands != nil, int(max(g.startChecks[First], g.startChecks[Second]))
	info.Compulsory, info.Explosive = rules.Captures.Compulsory, rules.Captures.Explode
	info.Misere, info.PerpetualCheckLoses = rules.Checkmate == gamefile.Win, rules.Repetition.PerpetualCheckLoses
	if e := rules.Extinction; e != nil {
		info.ExtinctionEnding = Termination(e.Name)
		info.Misere = info.Misere || e.Result == gamefile.Win && e.Pieces == nil
	}
	// Such a piece cannot check its like without being checked by it.
	givesNoCheck := rules.Royal != nil && rules.Royal.MovesAs("K", "WF", "FW", "N")
	winsOnlyByCheck := rules.Goal == nil && rules.Lead == nil && rules.Extinction == nil && !info.Misere &&
		rules.Stalemate == gamefile.Draw && rules.Repetition.Result == gamefile.Draw && !info.PerpetualCheckLoses
	info.BareRoyalCannotWin = givesNoCheck && winsOnlyByCheck && !info.Hands
}
