package train

import (
	"fmt"
	"slices"
)

// warnOfRun warns of something that concerns the whole run, such as its book.
// The steps that notice it again do not repeat it.
func (r *run) warnOfRun(text string) {
	r.general = append(r.general, text)
	r.warnings.Add(text)
}

// warnIn returns the callback for the warnings of a step, which then say where they arose.
func (r *run) warnIn(step Step, generation int64) func(string) {
	return func(text string) {
		switch {
		case text == "" || slices.Contains(r.general, text):
		case step == Closing:
			r.warnings.Add(fmt.Sprintf("%s: %s", Closing, text))
		default:
			r.warnings.Add(inGeneration(generation, text))
		}
	}
}

func inGeneration(number int64, text string) string {
	return fmt.Sprintf("generation %d: %s", number, text)
}
