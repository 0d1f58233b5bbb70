package action

import "context"

// Op is what a step does to its target.
type Op string

// The ops.
const (
	Click       Op = "click"
	DoubleClick Op = "double_click"
	RightClick  Op = "right_click"
	Hover       Op = "hover"
	Focus       Op = "focus"
	SetValue    Op = "set_value"
	Type        Op = "type"
	Clear       Op = "clear"
	Toggle      Op = "toggle"
	Select      Op = "select"
	Expand      Op = "expand"
	Collapse    Op = "collapse"
	Scroll      Op = "scroll"
	Drag        Op = "drag"
	Upload      Op = "upload"
	PressKeys   Op = "press"
	Wait        Op = "wait"
	SelectText  Op = "select_text"
	Accept      Op = "accept"
	Dismiss     Op = "dismiss"
	// Keys types a text and then presses keys, wherever the focus is. No list of actions has it.
	Keys Op = "keys"
)

// Trait is something that an op takes, needs or does.
type Trait int

// The traits.
const (
	// TakesText is for an op whose value is the job's data, and TakesCommand for one whose value says how to act.
	TakesText Trait = 1 << iota
	TakesCommand
	TakesSecret
	TakesModifiers
	// MayLackTarget lets the target be left out. OnPage also allows the ref "page", and OnDialog only "dialog".
	MayLackTarget
	OnPage
	OnDialog
	// Repeatable means that doing it twice does no harm.
	Repeatable
	// Submits means that the page may answer it with a message.
	Submits
	// MovesFocus means that where the focus went is part of its result.
	MovesFocus
)

type operation func(*Actor, context.Context, Step) error

type opRow struct {
	op Op
	// aliases are other spellings that models use, each after a "|".
	aliases string
	run     operation
	traits  Trait
	// check finds what else is wrong with a step. It may be nil.
	check func(Step) error
}

// ops has all that is known of each op, in the order that agents are told.
var ops []opRow

// The table is filled here, because the functions in it also read it.
func init() {
	ops = []opRow{
		{Click, "", (*Actor).click, TakesModifiers | Submits, nil},
		{DoubleClick, "|dblclick", (*Actor).click, TakesModifiers | Submits, nil},
		{RightClick, "", (*Actor).click, TakesModifiers, nil},
		{Hover, "", (*Actor).hover, Repeatable, nil},
		{Focus, "", (*Actor).focus, Repeatable | MovesFocus, nil},
		{SetValue, "|fill", (*Actor).setValue, TakesText | TakesSecret, Step.checkText},
		{Type, "", (*Actor).typeInto, TakesText | TakesSecret, Step.checkText},
		{Clear, "", (*Actor).clear, 0, nil},
		{Toggle, "", (*Actor).toggle, TakesText, nil},
		{Select, "", (*Actor).selectOption, TakesText, nil},
		{Expand, "", (*Actor).expand, 0, nil},
		{Collapse, "", (*Actor).expand, 0, nil},
		{Scroll, "", (*Actor).scroll, TakesCommand | MayLackTarget | OnPage | Repeatable, Step.checkScroll},
		{Drag, "", (*Actor).drag, TakesModifiers, Step.checkDrag},
		{Upload, "", (*Actor).upload, 0, Step.checkUpload},
		{PressKeys, "|key|keys", (*Actor).keys, TakesCommand | MayLackTarget | OnPage | Submits | MovesFocus, Step.checkPress},
		{Wait, "", (*Actor).wait, TakesCommand | MayLackTarget | Repeatable, Step.checkWait},
		{SelectText, "", (*Actor).selectText, TakesText, nil},
		{Accept, "", (*Actor).answer, TakesText | MayLackTarget | OnDialog | Submits, nil},
		{Dismiss, "", (*Actor).answer, MayLackTarget | OnDialog, nil},
		{Keys, "", (*Actor).keys, TakesText | MayLackTarget | Submits | MovesFocus, Step.checkKeys},
	}
}

func (o Op) row() opRow {
	for _, row := range ops {
		if row.op == o {
			return row
		}
	}
	return opRow{}
}

// Has reports whether the op has any of these traits. What is no op has none.
func (o Op) Has(traits Trait) bool { return o.row().traits&traits != 0 }

// Choices lists the ops of a list of actions with their aliases, for a schema.
func (Op) Choices() (choices []string) {
	for _, row := range ops {
		if row.op != Keys {
			choices = append(choices, string(row.op)+row.aliases)
		}
	}
	return choices
}
