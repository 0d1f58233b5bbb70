package fault

import (
	"errors"
	"fmt"
)

// Advice is a next step that needs a tool. Only package tools knows the tools' names, so it writes the sentence.
type Advice int

// The kinds of advice.
const (
	NoAdvice Advice = iota
	AnswerDialog
	AskForSignIn
	AskAboutCertificate
	AwaitHandBack
	AwaitEnabled
	AwaitServer
	AwaitStill
	AwaitIdleAgents
	CallAgain
	CheckAddress
	ChooseAnotherTab
	ClaimTab
	ClickAndType
	ListBrowsers
	ListTabs
	OpenCleanTab
	OpenTab
	OpenInNewTab
	ReloadForSecret
	ReloadTab
	ReuseAgent
	SelectTab
	SendTheRest
	// Advices counts the kinds.
	Advices
)

// Advised is New with advice.
func Advised(code Code, next Advice, format string, args ...any) error {
	cause := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: cause.Error(), Next: next, cause: cause}
}

// AdviceOf returns the advice that err carries.
func AdviceOf(err error) Advice {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Next
	}
	return NoAdvice
}
