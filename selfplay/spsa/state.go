package spsa

import (
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/sparchess/spar/internal/distinct"
	"github.com/sparchess/spar/internal/engine"
	"github.com/sparchess/spar/internal/history"
	"github.com/sparchess/spar/internal/jobfolder"
	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// The files of a run's folder that are written from its state.
const (
	paramsFile  = "params.toml"
	historyFile = "history.csv"
)

// maxHistory bounds the history, which is thinned evenly to fit.
const maxHistory = 1024

// setup is everything that decides which games are played.
type setup struct {
	Variant string `json:"variant"`
	rules.Definition
	Seed   uint64          `json:"seed"`
	Engine engine.Identity `json:"engine"`
	Settings
	Tuning []Param `json:"tuning"`
	// Deal is the openings as they were resolved, with the book named by hash.
	Deal *opening.Spec `json:"dealt_openings"`
}

// state is all that a run must remember.
type state struct {
	Setup      setup      `json:"setup"`
	Iterations int64      `json:"iterations"`
	Values     []float64  `json:"values"`
	Seconds    float64    `json:"seconds"`
	Forfeits   int        `json:"forfeits"`
	History    []snapshot `json:"history"`
	// Repeats counts the games that taught nothing, since their pair had been played before.
	Repeats int64 `json:"repeated_games"`
	// Stale counts the latest iterations that had no new pair.
	Stale int64 `json:"stale_iterations"`
	// Pairs has eight bytes for the fingerprint of each pair that has counted.
	Pairs []byte `json:"pair_fingerprints"`

	seen    distinct.Set // what Pairs holds
	variant *rules.Variant
}

// snapshot is the values after some iterations.
type snapshot struct {
	Iterations int64     `json:"iterations"`
	Values     []float64 `json:"values"`
}

func newState(settings Settings, plan *job.Plan, params []Param) *state {
	s := &state{variant: plan.Variant, seen: distinct.Set{}, Setup: setup{
		Variant: plan.Variant.String(), Definition: plan.Variant.Definition(), Seed: plan.Seed,
		Engine: plan.Engines[0].Identity(), Settings: settings, Tuning: params, Deal: plan.Openings,
	}}
	for _, p := range params {
		s.Values = append(s.Values, p.Start)
	}
	s.History = []snapshot{s.snapshot()}
	return s
}

func (s *state) games() int64 { return s.Iterations * s.Setup.gamesPerIteration() }

func (s *state) snapshot() snapshot { return snapshot{s.Iterations, slices.Clone(s.Values)} }

// path returns the history up to the present values.
func (s *state) path() []snapshot {
	if s.History[len(s.History)-1].Iterations == s.Iterations {
		return s.History
	}
	return append(slices.Clip(s.History), s.snapshot())
}

func (s *state) rounded() (values []float64) {
	for i, p := range s.Setup.Tuning {
		values = append(values, p.round(s.Values[i]))
	}
	return values
}

// A pair is the two games of one opening.
type pair struct {
	// fingerprint is the same whichever side had which values.
	fingerprint uint64
	netWins     int // of plus
}

// netWins sums an iteration's pairs, but for those that have been played before.
func (s *state) netWins(pairs []pair) (netWins int) {
	s.Stale++
	for _, p := range pairs {
		if !s.seen.Add(p.fingerprint) {
			s.Repeats += 2
			continue
		}
		s.Pairs, s.Stale = binary.LittleEndian.AppendUint64(s.Pairs, p.fingerprint), 0
		netWins += p.netWins
	}
	return netWins
}

// exhausted reports whether the remaining iterations would only repeat games. Each
// iteration has players of its own, so it takes many stale ones to show that.
func (s *state) exhausted() bool {
	return s.Iterations < s.Setup.iterations() && s.Setup.Deal.Spent(s.games()/2, s.Stale, false)
}

func (s *state) finished() bool { return s.Iterations >= s.Setup.iterations() || s.exhausted() }

// advance counts an iteration.
func (s *state) advance(forfeits int, elapsed time.Duration) {
	s.Iterations++
	s.Forfeits += forfeits
	s.Seconds += elapsed.Seconds()
	s.History = history.Append(s.History, s.snapshot(), maxHistory+1, func(p snapshot) int64 { return p.Iterations })
}

func (s *state) result(dir string) Result {
	result := Result{
		Variant: s.Setup.Variant, Seed: s.Setup.Seed, Commit: s.Setup.Engine.Commit,
		Terms: job.TermsOf(s.Setup.Conditions, s.Setup.Deal, s.Setup.Engine),
		Games: s.games(), Repeats: s.Repeats, Exhausted: s.exhausted(), Seconds: s.Seconds, Forfeits: s.Forfeits,
	}
	for i, value := range s.rounded() {
		result.Params = append(result.Params, Tuned{s.Setup.Tuning[i], value})
	}
	if dir != "" {
		result.File, result.History = filepath.Join(dir, paramsFile), filepath.Join(dir, historyFile)
	}
	return result
}

// resume takes over the run that the folder saved, if there is one.
func (s *state) resume(folder *jobfolder.Folder, saved state) error {
	if err := s.settleSteps(saved.Setup); err != nil {
		return err
	}
	err := folder.Compare(saved.Setup, s.Setup, "games", "match_games", "openings", "params_file")
	if err != nil || !folder.Resumed {
		return err
	}
	if s.Setup.iterations() < saved.Iterations {
		return fmt.Errorf("%s already has %d games, more than games = %d; a run can be extended but not cut",
			folder.Dir, saved.games(), s.Setup.Games)
	}
	saved.Setup, saved.variant, saved.seen = s.Setup, s.variant, s.seen
	for fingerprint := range slices.Chunk(saved.Pairs, 8) {
		saved.seen.Add(binary.LittleEndian.Uint64(fingerprint))
	}
	*s = saved
	return nil
}

// settleSteps chooses the steps that the settings leave to Spar, or takes those of a saved run.
func (s *state) settleSteps(saved setup) error {
	for i := range s.Setup.Tuning {
		p := &s.Setup.Tuning[i]
		if p.stepIsOurs && i < len(saved.Tuning) {
			p.Step = saved.Tuning[i].Step
		}
		if err := p.settleStep(); err != nil {
			return err
		}
	}
	return nil
}

// save writes the folder's files.
func (s *state) save(folder *jobfolder.Folder) error {
	if err := folder.Save(s); err != nil || folder.Dir == "" {
		return err
	}
	if err := safefile.Write(folder.Path(paramsFile), s.writeParams); err != nil {
		return err
	}
	return safefile.Write(folder.Path(historyFile), s.writeHistory)
}

// writeParams writes the values as a configuration. Spar's search parameters,
// tuned or fixed, go in [search], and another engine's tuned options in [options].
func (s *state) writeParams(w io.Writer) error {
	file := struct {
		Variant string         `toml:"variant,omitempty"`
		Search  map[string]int `toml:"search,omitempty"`
		Options map[string]any `toml:"options,omitempty"`
	}{s.Setup.Variant, map[string]int{}, map[string]any{}}
	if !s.variant.Info().BuiltIn {
		file.Variant = "" // its name would not find its file
	}
	for name, text := range s.optionsWith(s.rounded()) {
		_, refusal := search.ParseOptions(map[string]string{name: text})
		switch value, err := strconv.Atoi(text); {
		case refusal == nil && !strings.EqualFold(name, "Hash"):
			file.Search[strings.ToLower(name)] = value
		case !slices.ContainsFunc(s.Setup.Tuning, func(p Param) bool { return p.Name == name }):
		case err == nil:
			file.Options[name] = value
		default:
			file.Options[name], _ = strconv.ParseFloat(text, 64)
		}
	}
	fmt.Fprintf(w, "# Tuned by SPSA over %d games at %s, seed %d.\n",
		s.games(), s.Setup.Engine.Limit.Describe(), s.Setup.Seed)
	return toml.NewEncoder(w).Encode(file)
}

func (s *state) writeHistory(w io.Writer) error {
	rows := [][]string{{"games"}}
	for _, p := range s.Setup.Tuning {
		name := p.Name
		if strings.ContainsAny(name[:1], "=+-@") {
			name = "'" + name // A spreadsheet would run it as a formula.
		}
		rows[0] = append(rows[0], name)
	}
	for _, point := range s.path() {
		row := []string{strconv.FormatInt(point.Iterations*s.Setup.gamesPerIteration(), 10)}
		for i, value := range point.Values {
			text := strconv.FormatFloat(value, 'f', 2, 64)
			if p := s.Setup.Tuning[i]; p.Float {
				text = formatValue(p.round(value))
			}
			row = append(row, text)
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
