package main

import "strings"

func playShogi(p boardPage) {
	p.seat(1, "Human")
	p.play(p.click, "c3c4 g7g6")
	p.move(p.click, "b2h8")
	p.see("#promotion-dialog[open]", "keep bishop")
	p.click("#promotions [value=b2h8]")
	p.see("#note", "taking the bishop on h8.")
	p.wantMarks(".pieces [data-letter=B]", "B@ h8")
	p.play(p.click, "g9h8")
	p.wantMarks(".count", "B@ b@")

	p.mouse(square("b@"), "mousePressed")
	p.mouse(square("e5"), "mouseMoved", "mouseReleased")
	p.see("#note.alert", "That piece is in Gote's hand.")
	p.click(square("B@"))
	p.click(square("e5"))
	p.see("#note", "Bishop dropped on e5.")
	p.mouse(square("b@"), "mousePressed")
	p.mouse(square("f5"), "mouseMoved", "mouseReleased")
	p.see("#moves", "B@f5")
	p.wantMarks(".count", "")

	p.move(p.click, "e5h8")
	p.see("#promotion-dialog[open]", "horse")
	p.click(`#promotions [value="e5h8+"]`)
	p.see("#note", "the bishop becomes a horse")
	p.wantMarks(".pieces [data-letter='+B']", "h8")
	p.play(p.click, "a7a6")

	p.evaluate(`document.getElementById("board").focus()`)
	for key := range strings.FieldsSeq("ArrowDown ArrowRight ArrowRight ArrowRight Enter") {
		p.press(key)
	}
	p.see("#spoken", "Sente's silver, 1 in hand")
	for key := range strings.FieldsSeq("ArrowUp ArrowUp Enter") {
		p.press(key)
	}
	p.see("#note", "Silver dropped on e2.")
}

func playOtherGames(p boardPage) {
	p.seat(1, "Human")
	p.await(`document.querySelectorAll("#board .palace").length === 2 && document.querySelector("#board .stream")`)
	p.play(p.tap, "b3b10 a10b10")
	p.wantMarks(".pieces [data-letter=r]", "b10 i10")

	p.startGame("Atomic")
	p.play(p.tap, "g1f3 a7a6 f3e5 a6a5")
	p.move(p.tap, "e5f7")
	p.see("#note", "Black's king has been blown up.")
	p.wantMarks(".last .taken", "e8 f7 f8 g8")

	p.startGame("Three-check")
	p.play(p.tap, "e2e4 f7f6")
	p.move(p.tap, "d1h5")
	p.see("#surface + .seat .checks", "2 checks to win")
}

// startGame begins another game with the same players.
func (p boardPage) startGame(title string) {
	p.t.Helper()
	p.click("#show-new")
	p.choose("#new-game", title)
	p.click("#new-dialog [value=start]")
	p.see("#title", title)
}
