package main

import "fmt"

var games = []string{"chess", "quangtrung", "princes"}

func (b *bench) rows() (rows []row) {
	for _, game := range games {
		rows = append(rows, row{
			work: "Search, " + game, unit: "nodes/s", peer: "Stockfish",
			ours: b.searchRate(game), theirs: b.engineRate(b.stockfish, "chess"),
		}.needs("stockfish", b.stockfish))
	}
	rows = append(rows, row{
		work: "Search, chess, another engine", unit: "nodes/s", peer: "-engine",
		ours: b.searchRate("chess"), theirs: b.engineRate(b.engine, "chess"),
	}.needs("engine", b.engine), row{
		work: "Search from a file, quangtrung", unit: "nodes/s", peer: "built in",
		ours: b.searchRate("configs/games/quangtrung.toml"), theirs: b.searchRate("quangtrung"),
	})
	for _, game := range []string{"knightmate", "crazyhouse", "xiangqi", "shogi"} {
		rows = append(rows, row{
			work: "Search from a file, " + game, unit: "nodes/s", peer: "Fairy-Stockfish",
			ours: b.searchRate(game), theirs: b.engineRate(b.fairy, game),
		}.needs("fairy-stockfish", b.fairy))
	}
	rows = append(rows, b.networkRows()...)
	for _, game := range games {
		rows = append(rows, row{
			work: "Perft, " + game, unit: "nodes/s", peer: "Stockfish",
			ours: b.perftRate(game), theirs: b.stockfishPerftRate,
		}.needs("stockfish", b.stockfish))
	}
	for _, c := range []struct{ nodes, games int }{{5000, 16}, {500, 160}} {
		rows = append(rows, row{
			work: fmt.Sprintf("Self-play at %d nodes, quangtrung", c.nodes), unit: "nodes/s", peer: "Spar's search",
			ours:   b.selfplayRate(selfplayRun{"quangtrung", "material", c.nodes, c.games, 1}, nodesPerSecond),
			theirs: b.searchRate("quangtrung"),
		})
	}
	rows = append(rows, row{
		work: "Two workers, quangtrung", unit: "nodes/s", peer: "one worker",
		ours:   b.selfplayRate(selfplayRun{"quangtrung", "material", 2000, 100, 2}, nodesPerSecond),
		theirs: b.selfplayRate(selfplayRun{"quangtrung", "material", 2000, 50, 1}, nodesPerSecond),
	}, row{
		work: "Runner, two Stockfish at 1000 nodes", unit: "games/s", peer: "fastchess",
		ours: b.runnerRate, theirs: b.fastchessRate(runnerGames/2, 2),
	}.needs("stockfish", b.stockfish).needs("fastchess", b.fastchess), row{
		work: "Self-play, Stockfish at 1000 nodes", unit: "games/s", peer: "fastchess",
		ours: b.outsideSelfplayRate, theirs: b.fastchessRate(runnerGames, 1),
	}.needs("stockfish", b.stockfish).needs("fastchess", b.fastchess))
	rows = append(rows, b.streamingRows()...)
	rows = append(rows, b.tunerRows()...)
	rows = append(rows, b.traceRows()...)
	for _, game := range games {
		rows = append(rows, row{
			work: "Tuned self-play at 5000 nodes, " + game, unit: "games/hour",
			ours: b.selfplayRate(selfplayRun{game, "tuned", 5000, 50, 1}, gamesPerHour),
		})
	}
	return rows
}
