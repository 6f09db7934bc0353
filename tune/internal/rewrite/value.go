package rewrite

import "slices"

// A value is a number, a list in any brackets and under any wrapper, or else something
// opaque, such as a name or a product, which takes a place in its list and cannot be rewritten.
type value struct {
	at    *token // the number, or where the value begins
	known bool   // it is a number
	items []*value
	// height is 0 unless it is a list, and otherwise 1 more than that of its highest item.
	height int
	// numbers lists all that it holds, in order, and opaque says whether it holds anything else.
	numbers []*value
	opaque  bool
}

func newNumber(at *token) *value {
	v := &value{at: at, known: true}
	v.numbers = []*value{v}
	return v
}

func newOpaque(at *token) *value { return &value{at: at, opaque: true} }

// newList is opaque if it would hold no number.
func newList(at *token, items []*value) *value {
	v := &value{at: at, items: items}
	for _, item := range items {
		v.height = max(v.height, item.height+1)
		v.numbers = append(v.numbers, item.numbers...)
		v.opaque = v.opaque || item.opaque
	}
	if len(v.numbers) == 0 {
		return newOpaque(at)
	}
	return v
}

// isPair reports whether the smallest list that holds two numbers has two items.
func (v *value) isPair(a, b *value) bool {
	for _, item := range v.items {
		if slices.Contains(item.numbers, a) && slices.Contains(item.numbers, b) {
			return item.isPair(a, b)
		}
	}
	return len(v.items) == 2
}

// The limits of what is read as a table. Beyond them a value is opaque.
const (
	maxNesting = 16
	maxIndex   = 1 << 15
)

// asIndex returns a token's value, if it could be the index of an element.
func (t *token) asIndex() (index int, ok bool) {
	index = int(min(max(t.value, 0), maxIndex))
	return index, t.kind == number && float64(index) == t.value
}

// list reads what the bracket at open encloses.
func (f *file) list(open, nesting int) *value {
	bracket := &f.tokens[open]
	if nesting > maxNesting {
		return newOpaque(bracket)
	}
	var items []*value
	var keys []string
	for from := open + 1; from < bracket.closer; {
		to := from
		for to < bracket.closer && !f.tokens[to].is(",") {
			to = f.next(to)
		}
		key, start := f.key(from, to)
		item := f.item(start, to, nesting+1)
		from = to + 1
		if key == nil {
			items = append(items, item)
			continue
		}
		if bracket.is("(") && len(item.numbers) == 0 {
			continue // an argument such as dtype=int16
		}
		if index, ok := key.asIndex(); ok {
			items = put(items, index, item)
		} else {
			items, keys = append(items, item), append(keys, key.text)
		}
	}
	if len(items) == 2 && len(keys) == 2 && arePhases(keys[1], keys[0]) {
		slices.Reverse(items)
	}
	if bracket.is("(") && len(items) == 1 && items[0].known {
		return items[0] // Value(5) is no row.
	}
	return newList(bracket, items)
}

// put sets an item, and fills the places before it that have none.
func put(items []*value, index int, item *value) []*value {
	for gap := newOpaque(item.at); len(items) <= index; {
		items = append(items, gap)
	}
	items[index] = item
	return items
}

// key returns the key of an item such as mg: 1, .mg = 1 or [3] = 1, or nil, and where its value begins.
func (f *file) key(from, to int) (key *token, start int) {
	for i := from; i < to && !f.tokens[i].is("?"); i = f.next(i) {
		if !f.tokens[i].is(":", "=", "=>", ":=") {
			continue
		}
		if f.tokens[from].is("[") && i == from+3 {
			return &f.tokens[from+1], i + 1
		}
		return &f.tokens[i-1], i + 1
	}
	return nil, from
}

// item reads the tokens between two commas.
func (f *file) item(from, to, nesting int) *value {
	var parts []*value
	computed := false
	for i := from; i < to; i = f.next(i) {
		t, previous := &f.tokens[i], &f.tokens[i-1]
		switch {
		case t.kind == number:
			isSigned := t.text[0] == '-' || t.text[0] == '+'
			computed = computed || isSigned && i > from && previous.isOperand() && previous.kind != number
			parts = append(parts, newNumber(t))
		case t.is("{"):
			// What came before was its type, as in [64]int{...}.
			parts, computed = []*value{f.list(i, nesting)}, false
		case t.is("[") && f.abuts(i) && previous.isOperand() && i > from:
			// It is a subscript.
		case t.opens():
			parts = append(parts, f.list(i, nesting))
		case t.is("-", "*", "/", "%", "<", ">", "|", "^", "~", "?", ";", "=", "==", "+=", "-="):
			computed = true
		}
	}
	parts = slices.DeleteFunc(parts, func(part *value) bool { return len(part.numbers) == 0 }) // such as casts
	switch {
	case computed:
		return newOpaque(&f.tokens[from])
	case len(parts) == 1:
		return parts[0]
	default:
		return newList(&f.tokens[from], parts)
	}
}
