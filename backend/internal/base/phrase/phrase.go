// Package phrase contains what the backend says to the person: a code with arguments, which the viewer translates.
package phrase

import (
	"errors"
	"fmt"
	"regexp"
)

// Message is an error for the person. Its Code is the English sentence with a {slot} for each argument,
// and the key of its translation in frontend/src/text. A slot named {setting} takes a key of the
// settings, which the viewer replaces with its label.
type Message struct {
	Code string            `json:"code"`
	Args map[string]string `json:"args"`
	// Clauses has the arguments that are messages themselves. Args has them in English.
	Clauses map[string]Clause `json:"clauses,omitzero"`
}

// Clause is a message within another.
type Clause struct {
	Code string            `json:"code"`
	Args map[string]string `json:"args"`
}

var slots = regexp.MustCompile(`\{(\w+)\}`)

// New fills the slots in order. code must be a literal, so that a test can look for its translation.
func New(code string, args ...any) *Message {
	m := &Message{Code: code, Args: map[string]string{}}
	for i, slot := range slots.FindAllStringSubmatch(code, len(args)) {
		m.Args[slot[1]] = fmt.Sprint(args[i])
		if err, _ := args[i].(error); Of(err) != nil {
			m.addClause(slot[1], Of(err))
		}
	}
	return m
}

func (m *Message) addClause(slot string, inner *Message) {
	if m.Clauses == nil {
		m.Clauses = map[string]Clause{}
	}
	m.Clauses[slot] = Clause{inner.Code, inner.Args}
}

// Masked returns a copy with mask applied to each argument. It is nil for nil.
func (m *Message) Masked(mask func(string) string) *Message {
	if m == nil {
		return nil
	}
	masked := &Message{Code: m.Code, Args: map[string]string{}}
	for slot, value := range m.Args {
		masked.Args[slot] = mask(value)
	}
	for slot, clause := range m.Clauses {
		masked.addClause(slot, (&Message{Code: clause.Code, Args: clause.Args}).Masked(mask))
	}
	return masked
}

// Error is the message in English.
func (m *Message) Error() string {
	return slots.ReplaceAllStringFunc(m.Code, func(slot string) string { return m.Args[slot[1:len(slot)-1]] })
}

// For returns an error that reads as err to agents, commands and the log, and as m to the person.
func (m *Message) For(err error) error { return reworded{err, m} }

type reworded struct {
	error
	message *Message
}

func (r reworded) Unwrap() []error { return []error{r.message, r.error} }

// Of returns the outermost message that err carries, or nil.
func Of(err error) *Message {
	m, _ := errors.AsType[*Message](err)
	return m
}
