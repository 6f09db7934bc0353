package distinct

// Set remembers every fingerprint, for a caller that must know which ones are
// repeats and not only how many.
type Set map[uint64]struct{}

// Add remembers the fingerprints, and reports whether any of them was new.
func (s Set) Add(fingerprints ...uint64) (anyNew bool) {
	before := len(s)
	for _, fingerprint := range fingerprints {
		s[fingerprint] = struct{}{}
	}
	return len(s) > before
}
