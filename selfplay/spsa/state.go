package spsa

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/sparchess/spar/internal/safefile"
	"github.com/sparchess/spar/rules"
	"github.com/sparchess/spar/search"
	"github.com/sparchess/spar/selfplay/internal/engine"
	"github.com/sparchess/spar/selfplay/internal/job"
	"github.com/sparchess/spar/selfplay/internal/opening"
)

// The files of a run's folder. The last two are written from the first.
const (
	stateFile   = "spsa.json"
	paramsFile  = "params.toml"
	historyFile = "history.csv"
)

const (
	folderFormat = 1
	// maxHistory bounds the history, which is thinned evenly to fit.
	maxHistory = 1024
	// maxSeed keeps a seed exact for readers of JSON.
	maxSeed = 1 << 48
)

// setup is everything that decides which games are played.
type setup struct {
	Variant string          `json:"variant"`
	Seed    uint64          `json:"seed"`
	Engine  engine.Identity `json:"engine"`
	Settings
	Tuning []Param `json:"tuning"`
	// Deal is the openings as they were resolved, with the book named by hash.
	Deal json.RawMessage `json:"dealt_openings"`
}

// state is all that a run must remember.
type state struct {
	Setup      setup      `json:"setup"`
	Iterations int64      `json:"iterations"`
	Values     []float64  `json:"values"`
	Seconds    float64    `json:"seconds"`
	Forfeits   int        `json:"forfeits"`
	History    []snapshot `json:"history"`

	variant *rules.Variant
}

// snapshot is the values after some iterations.
type snapshot struct {
	Iterations int64     `json:"iterations"`
	Values     []float64 `json:"values"`
}

func newState(settings Settings, options Options, params []Param, openings *opening.Spec) (*state, error) {
	deal, err := json.Marshal(openings)
	if err != nil {
		return nil, err
	}
	s := &state{variant: options.Variant, Setup: setup{
		Variant: options.Variant.String(), Seed: job.DrawSeed(),
		Engine: engine.Identify(options.Engine, settings.Conditions), Settings: settings, Tuning: params, Deal: deal,
	}}
	if options.Seed != nil {
		s.Setup.Seed = *options.Seed
	}
	for _, p := range params {
		s.Values = append(s.Values, float64(p.Start))
	}
	s.History = []snapshot{s.snapshot()}
	return s, nil
}

func (s *state) games() int64 { return s.Iterations * s.Setup.gamesPerIteration() }

func (s *state) snapshot() snapshot { return snapshot{s.Iterations, slices.Clone(s.Values)} }

func (s *state) starts() (values []int) {
	for _, p := range s.Setup.Tuning {
		values = append(values, p.Start)
	}
	return values
}

func (s *state) rounded() (values []int) {
	for _, value := range s.Values {
		values = append(values, int(math.Round(value)))
	}
	return values
}

// advance counts an iteration. The history keeps it if it falls on the spacing,
// which is that of the first two snapshots and doubles whenever it is full.
func (s *state) advance(forfeits int, elapsed time.Duration) {
	s.Iterations++
	s.Forfeits += forfeits
	s.Seconds += elapsed.Seconds()
	if len(s.History) > 1 && s.Iterations%s.History[1].Iterations != 0 {
		return
	}
	if s.History = append(s.History, s.snapshot()); len(s.History) > maxHistory {
		spacing := 2 * s.History[1].Iterations
		s.History = slices.DeleteFunc(s.History, func(old snapshot) bool { return old.Iterations%spacing != 0 })
	}
}

func (s *state) result(dir string) Result {
	result := Result{Variant: s.Setup.Variant, Seed: s.Setup.Seed, Games: s.games(), Seconds: s.Seconds, Forfeits: s.Forfeits}
	for i, value := range s.rounded() {
		result.Params = append(result.Params, Tuned{s.Setup.Tuning[i], value})
	}
	if dir != "" {
		result.File, result.History = filepath.Join(dir, paramsFile), filepath.Join(dir, historyFile)
	}
	return result
}

// resume takes over the run that dir holds, if it holds one.
func (s *state) resume(dir string, anySeed bool) error {
	var saved state
	if err := safefile.LoadState(filepath.Join(dir, stateFile), folderFormat, &saved); errors.Is(err, os.ErrNotExist) {
		return refuseStrays(dir)
	} else if err != nil {
		return err
	}
	was, now := saved.Setup, s.Setup
	if anySeed {
		now.Seed = was.Seed
	}
	// A cause is named before its effects: another variant changes the weights too.
	free := []string{"games", "match_games", "openings"}
	if err := cmp.Or(
		safefile.CheckSettings(dir, setup{Variant: was.Variant}, setup{Variant: now.Variant}),
		safefile.CheckSettings(dir, was.Settings, now.Settings, free...),
		safefile.CheckSettings(dir, was, now, free...),
	); err != nil {
		return err
	}
	if now.iterations() < saved.Iterations {
		return fmt.Errorf("%s already has %d games, more than games = %d; a run can be extended but not cut", dir, saved.games(), now.Games)
	}
	saved.Setup, saved.variant = now, s.variant
	*s = saved
	return nil
}

// refuseStrays keeps a new run from writing over files that are not a run's.
func refuseStrays(dir string) error {
	for _, name := range []string{paramsFile, historyFile} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s has a %s but no %s, so it cannot be resumed; choose another folder", dir, name, stateFile)
		}
	}
	return nil
}

// save writes the folder's files, unless there is no folder.
func (s *state) save(dir string) error {
	if dir == "" {
		return nil
	}
	if err := safefile.SaveState(filepath.Join(dir, stateFile), folderFormat, s); err != nil {
		return err
	}
	return errors.Join(
		safefile.Write(filepath.Join(dir, paramsFile), s.writeParams),
		safefile.Write(filepath.Join(dir, historyFile), s.writeHistory),
	)
}

// writeParams writes the values as a configuration. Spar's search parameters,
// tuned or fixed, go in [search], and another engine's tuned options in [options].
func (s *state) writeParams(w io.Writer) error {
	file := struct {
		Variant string         `toml:"variant"`
		Search  map[string]int `toml:"search,omitempty"`
		Options map[string]int `toml:"options,omitempty"`
	}{s.Setup.Variant, map[string]int{}, map[string]int{}}
	params := search.DefaultParams(s.variant)
	for name, text := range mergeOptions(s.Setup.Engine.Options, s.Setup.Tuning, s.rounded()) {
		switch value, err := strconv.Atoi(text); {
		case err == nil && params.Set(name, value) == nil:
			file.Search[strings.ToLower(name)] = value
		case slices.ContainsFunc(s.Setup.Tuning, func(p Param) bool { return p.Name == name }):
			file.Options[name] = value
		}
	}
	fmt.Fprintf(w, "# Tuned by SPSA over %d games at %s, seed %d.\n", s.games(), s.Setup.Engine.Limit.Describe(), s.Setup.Seed)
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
	history := s.History
	if history[len(history)-1].Iterations != s.Iterations {
		history = append(slices.Clip(history), s.snapshot())
	}
	for _, point := range history {
		row := []string{strconv.FormatInt(point.Iterations*s.Setup.gamesPerIteration(), 10)}
		for _, value := range point.Values {
			row = append(row, strconv.FormatFloat(value, 'f', 2, 64))
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}
