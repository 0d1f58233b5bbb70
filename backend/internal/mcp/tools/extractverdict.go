package tools

import (
	"fmt"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
)

// verdict says whether an extraction has every row. lacks is set where it is known or likely not to.
type verdict struct {
	words string
	lacks bool
}

func lacking(format string, args ...any) verdict {
	return verdict{strings.TrimSpace(fmt.Sprintf(format, args...)), true}
}

func doubting(format string, args ...any) verdict {
	return verdict{words: fmt.Sprintf(format, args...)}
}

// verdictOn says "That is all" only of an end that was reached with no sign of more, or of a total that was met.
func verdictOn(got *step.Extracted, asked step.Extraction, err error) verdict {
	const goOn = "Call again with the same arguments to go on; the rows go to the same file."
	switch {
	case got.Ended == step.Interrupted && fault.CodeOf(err) == fault.InvalidRequest:
		return lacking("That is not all.")
	case got.Ended == step.Interrupted:
		return lacking("That is not all. " + goOn)
	case got.Ended == step.OutOfTime:
		return lacking("That is not all: the call's time ran out. " + goOn)
	case got.Ended == step.AtMaxRows && got.Total > got.Rows:
		return doubting("That is not all: maxRows was reached, and the page says that it has %d.", got.Total)
	case got.Ended == step.AtMaxRows:
		return doubting("That may not be all: maxRows was reached.")
	case got.Placeholders > 0:
		return lacking("%d of them still showed a sign of loading, so their values may be placeholders. %s",
			got.Placeholders, doubtAbout(got, asked).words)
	}
	doubt := doubtAbout(got, asked)
	switch {
	case doubt.words == "" && got.Running != "":
		return doubting("No more rows were found, but %s had no answer yet and may change them.", got.Running)
	case doubt.words != "":
		return doubt
	case got.MeetsTotal():
		return doubting("That is all. The page says that it has %d.", got.Total)
	case got.BeganLate && asked.Next != "":
		return doubting("That is all from this page on. It seems to have earlier ones.")
	case got.Ended == step.OnePage:
		return doubting("That is all on this page.")
	}
	return doubting("That is all.")
}

// doubtAbout is empty if nothing suggests that rows are missing.
func doubtAbout(got *step.Extracted, asked step.Extraction) verdict {
	next := quote.Text(asked.Next)
	var why verdict
	switch {
	case got.MeetsTotal():
		return verdict{}
	case got.Failed != "":
		why = lacking("A request for more may have failed: %s.", got.Failed)
	case got.Ended == step.OtherColumns:
		why = lacking("%s led to a page with other columns or no rows. Take a snapshot of it.", next)
	case got.Ended == step.Skipped || got.RowsUndrawn && asked.Next != "":
		why = lacking("The list has room for rows that it never drew. Look for pages or an export instead.")
	case got.Ended == step.Unchanged:
		why = doubting("%s can still be clicked, but brought no other rows.", next)
	case got.Ended == step.NoControl:
		why = doubting("The page has no control named %s.", next)
	case got.RowsUndrawn && got.Onward == "":
		why = lacking(`The list draws only the rows in view. Give next: "scroll".`)
	}
	if got.Onward != "" {
		why.words = strings.TrimSpace(fmt.Sprintf("%s For more, give next: %s.", why.words, quote.Text(got.Onward)))
		why.lacks = why.lacks || asked.Next != ""
	}
	switch {
	case got.Total > got.Rows && got.BeganLate:
		return lacking("That is not all: the page says that it has %d, and this began on a later page.", got.Total)
	case got.Total > got.Rows:
		return lacking("That is not all: the page says that it has %d. %s", got.Total, why.words)
	case got.Total > 0:
		return lacking("The page says that it has %d, so some may be doubled or no data. %s", got.Total, why.words)
	case why.words != "":
		why.words = "That may not be all. " + why.words
	}
	return why
}
