package rewrite

// A definition gives a name a value that holds numbers.
type definition struct {
	name  *token
	index int // of the name among its file's tokens
	value *value
	// element has the subscripts of an assignment such as table[2][12] = 5.
	element []int
}

const (
	// declarers come before a name whose type follows it.
	declarers = "const let var val static mut final pub readonly comptime"
	// Words that come before a name's use, and never before its definition.
	notTypes = "return if elif else while for in match switch case and or not new def fn func function fun proc"
	// mostNames is how many may share one assignment, as in a, b = 1, 2.
	mostNames = 16
)

func (f *file) definitions() (all []definition) {
	for i := range f.tokens {
		if f.tokens[i].kind != word && f.tokens[i].kind != quoted {
			continue
		}
		element, after := f.subscripts(i)
		v := f.valueOf(i, after)
		if v == nil || len(v.numbers) == 0 {
			continue
		}
		if f.follows(i, word) && !f.tokens[i-1].isWord("term") {
			element = nil // They were the sizes in a declaration.
		}
		all = append(all, definition{&f.tokens[i], i, v, element})
	}
	return all
}

// follows reports whether a token of some kind precedes the one at i on its line.
func (f *file) follows(i int, k kind) bool { return !f.tokens[i].beginsLine && f.tokens[i-1].kind == k }

// subscripts returns those that touch a name, if all are numbers, and the index after them.
func (f *file) subscripts(name int) (indices []int, after int) {
	after = name + 1
	if f.tokens[name].kind == quoted && f.tokens[after].is("]") {
		after++ // as in weights["tempo"] = 10
	}
	numeric := true
	for ; f.tokens[after].is("[") && f.abuts(after); after = f.next(after) {
		index, ok := f.tokens[after+1].asIndex()
		numeric = numeric && ok && f.tokens[after].closer == after+2
		indices = append(indices, index)
	}
	if !numeric {
		return nil, after
	}
	return indices, after
}

// valueOf returns what the name is defined as there, or nil if it is only used.
func (f *file) valueOf(name, after int) *value {
	previous, next := &f.tokens[name-1], &f.tokens[after]
	beginsLine := f.tokens[name].beginsLine
	beginsItem := beginsLine || previous.is("{", "(", ",", ";") || previous.isWord(declarers)
	hasType := f.follows(name, word) && !previous.isWord(notTypes)
	if v := f.assigned(name, after, beginsItem); v != nil {
		return v
	}
	switch {
	case next.is(":") && beginsItem: // "tempo": 10
		v, _ := f.expression(after + 1)
		return v
	case next.beginsLine && !next.is("{"):
	case hasType && previous.isWord("define term"), beginsLine && next.kind == number: // #define TEMPO 10
		v, _ := f.expression(after)
		return v
	case hasType && next.is("{", "("): // Score tempo{10, 5}
		return f.list(after, 0)
	}
	return nil
}

// assigned returns the value after an equals sign, which a type or further names may precede.
func (f *file) assigned(name, after int, mayHaveType bool) *value {
	before, later, at := 0, 0, after
	for i := name; before < mostNames && f.follows(i, punctuation) && f.tokens[i-1].is(",") && f.follows(i-1, word); {
		before++
		i -= 2
	}
	for later < mostNames && f.tokens[at].is(",") && f.tokens[at+1].kind == word && !f.tokens[at+1].beginsLine {
		later++
		at += 2
	}
	for ; !f.tokens[at].is("=", ":=", "=>"); at = f.next(at) {
		t := &f.tokens[at]
		inType := t.kind == word || t.is(":") || at > after && t.is("(", "::", ".", "*", "&")
		inDeclaration := t.is("[") || mayHaveType && inType
		if t.beginsLine || !inDeclaration {
			return nil
		}
	}
	switch values := f.expressions(at + 1); {
	case len(values) == before+1+later:
		return values[before]
	case later > 0:
		return nil
	case len(values) == 1: // int a, b = 1
		return values[0]
	case before == 0: // tempo = 10, 5
		return newList(values[0].at, values)
	}
	return nil
}

// expressions reads one, and those with numbers and no name that follow it on its line, after commas.
func (f *file) expressions(from int) []*value {
	v, end := f.expression(from)
	values := []*value{v}
	for f.tokens[end].is(",") && !f.tokens[end+1].beginsLine {
		from = end + 1
		v, end = f.expression(from)
		if key, _ := f.key(from, end); key != nil || len(v.numbers) == 0 {
			break
		}
		values = append(values, v)
	}
	return values
}

// expression reads up to a comma, a semicolon, a closing bracket or the end of the line.
func (f *file) expression(from int) (v *value, end int) {
	for end = from; ; end = f.next(end) {
		t, previous := &f.tokens[end], &f.tokens[end-1]
		bracesFollowType := t.is("{") && (previous.kind == word || previous.is("]"))
		carriesOn := end == from || previous.is("+", "-", "*", "/") || t.is("+", "*", "/") || bracesFollowType
		if t.is(",", ";") || t.closes() || t.beginsLine && !carriesOn {
			return f.item(from, end, 0), end
		}
	}
}

// gatherElements makes one definition of several assignments to an array's elements or rows.
// There is none if two of them collide.
func gatherElements(all []definition) (gathered definition, ok bool) {
	var elements []definition
	for _, d := range all {
		if len(d.element) > 0 {
			elements = append(elements, d)
		}
	}
	if len(elements) < 2 {
		return definition{}, false
	}
	gathered = elements[0]
	gathered.value, ok = nest(elements, 0)
	return gathered, ok
}

func nest(elements []definition, depth int) (v *value, ok bool) {
	byIndex := map[int][]definition{}
	for _, d := range elements {
		if len(d.element) == depth {
			return d.value, len(elements) == 1
		}
		byIndex[d.element[depth]] = append(byIndex[d.element[depth]], d)
	}
	var items []*value
	for index, row := range byIndex {
		item, ok := nest(row, depth+1)
		if !ok {
			return nil, false
		}
		items = put(items, index, item)
	}
	return newList(elements[0].name, items), true
}
