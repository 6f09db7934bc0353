package jobfolder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sparchess/spar/internal/safefile"
)

const (
	warningsFile   = "_warnings.json"
	warningsFormat = 1
	// mostWarnings bounds the file, which is rewritten for each warning.
	mostWarnings = 100
)

// Warnings are the one way in which a job warns. Each is told to the user once
// and kept in the job's folder, where [ReadWarnings] finds it for a report.
// Its methods may be called from any goroutine.
type Warnings struct {
	mu   sync.Mutex
	tell func(string)
	told map[string]bool
	dir  string // empty until KeepIn
	kept warningRecord
	// withdrawn holds the topics that were cleared before KeepIn.
	withdrawn []string
}

type warning struct {
	Topic string `json:"topic,omitempty"`
	Text  string `json:"text"`
}

type warningRecord struct {
	Warnings []warning `json:"warnings"`
	// Overflowed is set if there were more than mostWarnings.
	Overflowed bool `json:"overflowed,omitempty"`
}

// NewWarnings begins the warnings of one run of a job. Tell may be nil. The
// caveats are warnings that the user has already been given, as of the weights
// that were loaded for the job; they are only kept.
func NewWarnings(tell func(string), caveats ...string) *Warnings {
	if tell == nil {
		tell = func(string) {}
	}
	w := &Warnings{tell: tell, told: map[string]bool{}}
	for _, text := range caveats {
		w.told[text] = true
		w.kept.put(warning{Text: text})
	}
	return w
}

// Add warns of something that stays true however the job goes on. It ignores an empty text.
func (w *Warnings) Add(text string) { w.Set("", text) }

// Set warns of something that a later run may outdate, such as a count of
// forfeits. It replaces what was kept on that topic, and an empty text withdraws it.
func (w *Warnings) Set(topic, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if text != "" && !w.told[text] {
		w.tell(text)
		if len(w.told) < mostWarnings {
			w.told[text] = true
		}
	}
	if text == "" && topic != "" && w.dir == "" {
		w.withdrawn = append(w.withdrawn, topic)
	}
	if w.kept.put(warning{topic, text}) && w.dir != "" {
		if err := w.save(); err != nil {
			w.tell(fmt.Sprintf("that warning will be missing from reports: %v", err))
		}
	}
}

// KeepIn stores the warnings, past and future, beside those of earlier runs in
// dir. A job calls it once it holds the folder and its settings have been
// accepted, so that a refused command leaves no trace. An empty dir keeps nothing.
func (w *Warnings) KeepIn(dir string) error {
	if dir == "" {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	merged, err := loadWarnings(dir)
	if err != nil {
		return err
	}
	changed := false
	for _, topic := range w.withdrawn {
		changed = merged.put(warning{Topic: topic}) || changed
	}
	for _, each := range w.kept.Warnings {
		changed = merged.put(each) || changed
	}
	merged.Overflowed = merged.Overflowed || w.kept.Overflowed
	w.dir, w.kept, w.withdrawn = dir, merged, nil
	if !changed {
		return nil
	}
	return w.save()
}

// List returns the warnings that stand, in the order in which they arose.
func (w *Warnings) List() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.kept.texts()
}

// ReadWarnings returns the warnings that the job in dir has kept.
func ReadWarnings(dir string) ([]string, error) {
	record, err := loadWarnings(dir)
	return record.texts(), err
}

func (w *Warnings) save() error {
	return safefile.SaveState(filepath.Join(w.dir, warningsFile), warningsFormat, w.kept)
}

func loadWarnings(dir string) (warningRecord, error) {
	var record warningRecord
	err := safefile.LoadState(filepath.Join(dir, warningsFile), warningsFormat, &record)
	if errors.Is(err, os.ErrNotExist) {
		return warningRecord{}, nil
	}
	return record, err
}

// put adds, replaces or withdraws a warning, and reports whether that changed anything.
func (r *warningRecord) put(next warning) bool {
	if slices.Contains(r.Warnings, next) {
		return false
	}
	at := slices.IndexFunc(r.Warnings, func(old warning) bool { return next.Topic != "" && old.Topic == next.Topic })
	switch {
	case at >= 0 && next.Text == "":
		r.Warnings = slices.Delete(r.Warnings, at, at+1)
	case at >= 0:
		r.Warnings[at] = next
	case next.Text == "":
		return false
	case len(r.Warnings) < mostWarnings || next.Topic != "":
		// A topic sums up, so a flood of single warnings may not crowd it out.
		r.Warnings = append(r.Warnings, next)
	case r.Overflowed:
		return false
	default:
		r.Overflowed = true
	}
	return true
}

func (r *warningRecord) texts() []string {
	texts := []string{}
	for _, each := range r.Warnings {
		texts = append(texts, each.Text)
	}
	if r.Overflowed {
		texts = append(texts, fmt.Sprintf("there were more warnings than the first %d, which are kept", mostWarnings))
	}
	return texts
}
