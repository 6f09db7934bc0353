package rules

// Info describes a game, apart from its pieces and the size of its board.
type Info struct {
	Title   string    // the game's name in prose
	Sides   [2]string // what it calls each [Side], such as "Red"
	Summary string    // the rules other than the pieces' moves, one to a line

	BuiltIn    bool // it has its own code, unlike a custom game
	Chess960   bool // it is chess+960
	Asymmetric bool // the rules, castling apart, tell left from right

	River SquareSet

	// A piece of GoalKind wins by GoalEnding when it reaches one of its side's
	// Goals. In a game without that rule, GoalKind is NoKind.
	Goals      [2]SquareSet
	GoalKind   Kind
	GoalEnding Termination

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
		River: d.river, Goals: d.goals, GoalKind: d.goalKind, GoalEnding: d.goalName,
		HasLead: v.hasLead(), WinningLead: int(d.winningLead), LeadEnding: d.leadName,
	}
	for _, o := range d.options {
		if v.options&o.flag != 0 {
			info.Summary += "\n" + o.summary
		}
	}
	return info
}
