package flow

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/locator"
)

// marker turns the values that were named into parameters, and puts wildcards in the texts that will vary with them.
type marker struct {
	// names has the longest value first.
	names  []string
	values Values
	// typedIn has, for each value that was typed as a whole, the indexes of the steps whose fields it is meant for.
	typedIn map[string][]int
	// at is the index of the step that is being marked. Chosen is set when the person has picked that step.
	at     int
	chosen bool
	// data contains the words of the values, and of the rows that they chose.
	data map[string]bool
}

var (
	commonValue = regexp.MustCompile(`^(\d{1,2}|true|false)$`)
	timeWord    = regexp.MustCompile(
		`^([ap]m|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|` +
			`june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?)$`)
	count     = regexp.MustCompile(`^\d[\d,.]* |\(\d[\d,.]*\)`)
	wildcards = regexp.MustCompile(`\{\{\*\}\}( ?\{\{\*\}\})+`)
)

func newMarker(values Values, steps []Step) (*marker, error) {
	m := &marker{names: values.Names(), values: values, typedIn: map[string][]int{}, data: map[string]bool{}}
	for i, name := range m.names {
		value := values[name]
		twin := slices.IndexFunc(m.names[:i], func(other string) bool { return values[other] == value })
		switch {
		case !pattern.IsName(name) || name != strings.TrimSpace(name):
			return nil, fault.Invalid(
				"%q cannot name a parameter. Use up to 64 letters, digits, spaces, hyphens and underscores.", name)
		case strings.TrimSpace(value) == "":
			return nil, fault.Invalid("The parameter %q has no value. Give the text that the steps used for it.", name)
		case twin >= 0:
			return nil, fault.Invalid("%q and %q have the same value, so the steps cannot tell them apart. "+
				"Name one, or do the job with different values.", m.names[twin], name)
		}
		m.typedIn[name] = fieldsFor(name, value, steps)
		m.chose([]locator.Cell{{Text: value}})
	}
	slices.SortStableFunc(m.names, func(a, b string) int { return len(values[b]) - len(values[a]) })
	return m, nil
}

// fieldsFor finds the steps that typed a value. If some of their fields are named like the parameter, it is for those.
func fieldsFor(name, value string, steps []Step) (all []int) {
	var named []int
	for i, s := range steps {
		if s.Value == nil || *s.Value != value {
			continue
		}
		if all = append(all, i); s.Target != nil && slices.ContainsFunc(wordsOf(name), func(word string) bool {
			return slices.Contains(wordsOf(s.Target.Words()), word)
		}) {
			named = append(named, i)
		}
	}
	if named != nil && (commonValue.MatchString(value) || number.MatchString(value)) {
		return named
	}
	return all
}

// mayMark keeps a number or a tick that was typed from becoming a parameter where an equal one stands by chance.
func (m *marker) mayMark(name string, at place, whole bool) bool {
	value, typedIn := m.values[name], m.typedIn[name]
	switch isCommon := commonValue.MatchString(value); {
	case len(typedIn) == 0 || !isCommon && !number.MatchString(value):
		return true
	case at == typed:
		return whole && slices.Contains(typedIn, m.at) || m.chosen
	case isCommon || at == label:
		return false
	}
	// What is searched for after it was typed is mostly the record that it has found.
	return at != sought || whole || m.chosen || m.at > typedIn[0]
}

func (m *marker) chose(cells []locator.Cell) {
	for _, cell := range cells {
		for _, word := range wordsOf(cell.Text) {
			m.data[word] = true
		}
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !pattern.IsWordly(r) })
}

func (m *marker) marks(text string) bool {
	return m.mark(pattern.Literal(text), sought) != pattern.Literal(text)
}

// mark puts a parameter in place of each whole-word occurrence of its value.
func (m *marker) mark(template string, at place) string {
	for _, name := range m.names {
		value := m.values[name]
		if whole := template == pattern.Literal(value); !m.mayMark(name, at, whole) {
			continue
		} else if whole && at == typed {
			return pattern.Placeholder(name)
		}
		forms := []string{value}
		if at == address {
			forms = append(forms, url.QueryEscape(value), inAddress(value, "/"),
				strings.ReplaceAll(url.QueryEscape(value), "+", "%20"))
		}
		flags := map[bool]string{true: "(?i)"}[at == sought || at == label]
		finder := regexp.MustCompile(flags + strings.Join(
			mapEach(forms, func(form string) string { return regexp.QuoteMeta(strings.ToValidUTF8(form, "")) }), "|"))
		first := true
		template = pattern.Rewrite(template, func(text string) string {
			from := 0
			if at == address && first && !strings.HasPrefix(text, value) {
				from = len(pattern.Origin(text))
			}
			first = false
			return text[:from] + replaceWords(text[from:], finder, pattern.Placeholder(name))
		}, func(token, _ string) string { return token })
	}
	return template
}

func replaceWords(text string, finder *regexp.Regexp, with string) string {
	for _, found := range slices.Backward(finder.FindAllStringIndex(text, -1)) {
		if !splitsWord(text, found[0]) && !splitsWord(text, found[1]) {
			text = text[:found[0]] + with + text[found[1]:]
		}
	}
	return text
}

// splitsWord reports whether an offset lies inside a word. Chinese and Japanese mark no word ends.
func splitsWord(text string, at int) bool {
	inWord := func(r rune, _ int) bool {
		return pattern.IsWordly(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	}
	return inWord(utf8.DecodeLastRuneInString(text[:at])) && inWord(utf8.DecodeRuneInString(text[at:]))
}

// markCell is mark for a row's text, the rest of which belongs to the value that was chosen.
func (m *marker) markCell(template string) string {
	marked := m.mark(template, sought)
	if marked == template {
		return template
	}
	return pattern.Rewrite(marked, func(text string) string {
		start, end := strings.IndexFunc(text, pattern.IsWordly), strings.LastIndexFunc(text, pattern.IsWordly)
		if start < 0 {
			return text
		}
		_, width := utf8.DecodeRuneInString(text[end:])
		return text[:start] + pattern.Any + text[end+width:]
	}, func(token, _ string) string { return token })
}

func (m *marker) isData(word string) bool {
	return slices.ContainsFunc(wordsOf(word), func(part string) bool { return m.data[part] })
}

// loosen replaces each word that varies with a wildcard. It returns "" when too little is left to be meaningful.
func loosen(text string, varies func(word string) bool) string {
	words, letters := strings.Fields(text), 0
	for i, word := range words {
		if words[i] = pattern.Literal(word); varies(word) {
			words[i] = pattern.Any
		} else {
			letters += len(pattern.LettersOf(word))
		}
	}
	if letters < 2 {
		return ""
	}
	return wildcards.ReplaceAllString(strings.Join(words, " "), pattern.Any)
}

// loosenMessage is for a text that follows a step, in which numbers, times and values differ from run to run.
func (m *marker) loosenMessage(text string) string {
	// Some languages put no space around a value or a number.
	for _, name := range m.names {
		if value := m.values[name]; !splitsWord(value+value, len(value)) && strings.ContainsFunc(value, pattern.IsWordly) {
			text = strings.ReplaceAll(text, value, " 0 ")
		}
	}
	text = unspacedNumber.ReplaceAllString(text, "$1 0 ")
	hasDigit := func(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
	loose := loosen(text, func(word string) bool {
		return hasDigit(word) || m.isData(word) || hasDigit(text) && timeWord.MatchString(pattern.LettersOf(word))
	})
	return strings.NewReplacer(" "+pattern.Any+" ", pattern.Any, " "+pattern.Any, pattern.Any, pattern.Any+" ",
		pattern.Any).Replace(loose)
}

var unspacedNumber = regexp.MustCompile(`([^\x00-\x7f])[\w.,:-]*\d[\w.,:-]*`)

// loosenHeading keeps a heading's numbers, which distinguish one invoice from the next, except for a count.
func (m *marker) loosenHeading(text string) string {
	if m.marks(text) {
		return m.markCell(pattern.Literal(text))
	}
	loose := loosen(text, m.isData)
	return count.ReplaceAllStringFunc(loose, func(found string) string {
		return pattern.AnyID + found[len(strings.TrimSpace(found)):]
	})
}

// loosenAddress replaces ids and values with wildcards. With chosen it also replaces the last segment,
// which depends on a value.
func (m *marker) loosenAddress(address string, chosen bool) string {
	if pattern.Origin(address) != "" || strings.HasPrefix(address, "about:") {
		return m.loosenSegments(pattern.Literal(pattern.PagePart(address)), chosen)
	}
	return ""
}

func (m *marker) loosenSegments(template string, chosen bool) string {
	site := pattern.Origin(template)
	if site == "" {
		return template
	}
	segments := strings.Split(template[len(site):], "/")
	for i, segment := range segments {
		segments[i] = pattern.AnyIDFor(segment)
		// A segment that cannot be decoded contains no value.
		if plain, _ := url.PathUnescape(segment); m.isData(plain) && m.hasValue(plain) {
			segments[i] = pattern.Any
		}
	}
	if chosen && len(segments) > 1 && !slices.Contains(segments, pattern.Any) && !slices.Contains(segments, pattern.AnyID) {
		segments[len(segments)-1] = pattern.Any
	}
	return m.markSite(site) + strings.Join(segments, "/")
}

// hasValue reports whether all of a segment's words, except for a file's extension, are data.
func (m *marker) hasValue(segment string) bool {
	name, _, _ := strings.Cut(segment, ".")
	return !slices.ContainsFunc(wordsOf(name), func(word string) bool { return !m.data[word] })
}

// markSite keeps a parameter that supplied the site, and allows any site if a parameter supplied a whole address.
func (m *marker) markSite(site string) string {
	for _, name := range m.names {
		if value := m.values[name]; value == site {
			return pattern.Placeholder(name)
		} else if strings.HasPrefix(value, site) {
			return pattern.Any + "://" + pattern.Any
		}
	}
	return site
}
