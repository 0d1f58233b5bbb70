package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

const (
	maxSavedResult = 200_000
	evalLimit      = 30 * time.Second
)

var resultLimits = fmt.Sprintf("depth 8, 2,000 items, 200 fields or %d characters", maxSavedResult)

type evalArgs struct {
	Expression string `json:"expression" is:"required" doc:"Awaited; a function is called with ref's element"`
	Ref        string `json:"ref" doc:"Runs in this element's frame"`
	Path       string `json:"path" doc:"Save the result to this new file"`
	Raw        bool   `json:"raw" doc:"With path: save a string as it is, not as JSON"`
	Common
}

var evalTool = define("browser_eval", acts, "Run JavaScript in the page and return its result as JSON.", eval)

type evaluated struct {
	JSON string `json:"json"`
	Cut  bool   `json:"cut"`
}

func eval(c *call, args evalArgs) error {
	if err := mayEval(c); err != nil {
		return err
	}
	if args.Raw && args.Path == "" {
		return fault.Invalid("raw goes with path, the file to save to.")
	}
	if err := beginScript(c); err != nil {
		return err
	}
	c.RecordTarget(args.Ref)
	var element snapshot.Element
	var secrets []autofill.SecretField
	if err := c.Read(func(ctx context.Context) (err error) {
		secrets = c.LearnSecrets(ctx, c.Page)
		element, err = evalTarget(ctx, c, args.Ref)
		return err
	}); err != nil {
		return err
	}
	var result evaluated
	err := c.RunScript(element.Document, args.Expression, func(ctx context.Context) (err error) {
		result, err = evaluate(ctx, c, element, args.Expression)
		return err
	})
	if err = cmp.Or(withholdResult(c), err); err != nil {
		return err
	}
	text := c.MaskJSON(result.JSON, secrets)
	if c.value != nil {
		return c.value.takeJSON(text, result.Cut)
	}
	if args.Path != "" {
		if args.Raw && cdp.Decode([]byte(text), &text) != nil {
			return step.Explained(fault.InvalidRequest, fault.NoAdvice,
				"The script ran, but its result is no string, so it was not saved raw. Return a string, or leave raw out.")
		}
		path, err := c.Save(args.Path, []byte(text))
		if err != nil {
			return step.Explained(fault.CodeOf(err), fault.NoAdvice, "The script ran, but its result was not saved. %s",
				fault.MessageOf(err))
		}
		c.reply.sayf("Saved %d characters to %s", quote.Length(text), path)
		c.reply.say(maskedNote(strings.Count(text, redact.Mask) - strings.Count(result.JSON, redact.Mask)))
	} else {
		c.reply.sayJSON(text, "return less, or give path to save it")
	}
	if result.Cut {
		c.reply.say("… the value was cut at " + resultLimits)
	}
	return nil
}

func evalTarget(ctx context.Context, c *call, ref string) (element snapshot.Element, err error) {
	if among := c.among(); among != nil {
		element.Document = among.Document
	} else if !step.NamesElement(ref) {
		element.Document, err = c.Page.Main(ctx)
	} else if element, err = c.View.Resolve(ctx, ref, true); err == nil && element.Line.Role == "iframe" {
		if inner := snapshot.FrameIn(ctx, element.Document, element.Node); inner != nil {
			element = snapshot.Element{Document: inner}
		}
	}
	if err == nil && element.Node == 0 {
		element.Node, err = element.Document.Engine().RootElement(ctx)
	}
	return element, err
}

func evaluate(guarded context.Context, c *call, element snapshot.Element, expression string) (evaluated, error) {
	bound, unbind := element.Document.Bind(guarded)
	defer unbind()
	ctx, cancel := context.WithTimeout(bound, evalLimit)
	defer cancel()
	result, err := runExpression(ctx, element, c.among(), expression)
	thrown, isThrown := errors.AsType[*page.ScriptError](err)
	switch err = element.Document.Explain(err); {
	case isThrown:
		err = fault.New(fault.ScriptError, "The script threw %s. Correct it and call again.",
			quote.Text(quote.Cut(c.Redactor.Text(thrown.Text), 1000)))
	case errors.Is(err, context.DeadlineExceeded):
		c.Page.Interrupt(c.Ctx)
		err = step.Explained(fault.Timeout, fault.NoAdvice,
			"The script did not finish in %s; what it did until then stays. Make it return sooner.", evalLimit)
	case fault.CodeOf(err) == fault.DialogOpen:
		err = step.Explained(fault.DialogOpen, fault.AdviceOf(err),
			"The script is waiting, and its result will be lost. %s", fault.MessageOf(err))
	}
	return result, err
}

func (c *call) among() *snapshot.Matched {
	if c.value == nil {
		return nil
	}
	return c.value.among
}

// listOfNodes makes a list of elements in the page's own world.
func listOfNodes(
	ctx context.Context, m *snapshot.Matched, on runtime.RemoteObjectID, group string,
) (runtime.RemoteObjectID, error) {
	params := runtime.CallFunctionOnParams{FunctionDeclaration: "(...nodes) => nodes", ObjectID: on, ObjectGroup: group}
	for _, node := range m.Nodes {
		resolved, err := cdp.Call(ctx, m.Document.Session, dom.ResolveNode,
			dom.ResolveNodeParams{BackendNodeID: node, ObjectGroup: group})
		if err != nil {
			return "", err
		}
		params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
	}
	list, err := cdp.Call(ctx, m.Document.Session, runtime.CallFunctionOn, params)
	if err != nil {
		return "", err
	}
	return list.Result.ObjectID, nil
}

// runExpression evaluates an expression. If that gives a function, it is called with the element, or with those of among.
func runExpression(
	ctx context.Context, element snapshot.Element, among *snapshot.Matched, expression string,
) (result evaluated, err error) {
	d := element.Document
	group, release := d.ObjectGroup()
	defer release()
	resolved, err := cdp.Call(ctx, d.Session, dom.ResolveNode,
		dom.ResolveNodeParams{BackendNodeID: element.Node, ObjectGroup: group})
	if err != nil {
		return result, err
	}
	argument := resolved.Object.ObjectID
	if among != nil {
		if argument, err = listOfNodes(ctx, among, argument, group); err != nil {
			return result, err
		}
	}
	params := runtime.EvaluateParams{
		Expression: d.Page().AsAgentsCode(expression), ContextID: contextOf(resolved.Object.ObjectID), ObjectGroup: group,
		ReplMode: new(true), AwaitPromise: new(true), Silent: new(true),
	}
	ran, err := cdp.Call(ctx, d.Session, runtime.Evaluate, params)
	if err == nil && ran.ExceptionDetails != nil &&
		strings.HasPrefix(page.Thrown(ran.ExceptionDetails).Error(), "SyntaxError: Illegal return") {
		// It never ran, and was meant as a function's body.
		params.Expression = d.Page().AsAgentsCode("(async () => {" + expression + "\n})")
		ran, err = cdp.Call(ctx, d.Session, runtime.Evaluate, params)
	}
	if err != nil || ran.ExceptionDetails != nil {
		return result, errors.Join(err, page.Thrown(ran.ExceptionDetails))
	}
	serializer, err := page.Script("serialize")
	if err != nil {
		return result, err
	}
	written, err := cdp.Call(ctx, d.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: serializer, ObjectID: resolved.Object.ObjectID, AwaitPromise: new(true),
		ReturnByValue: new(true), Silent: new(true),
		Arguments: []*runtime.CallArgument{
			page.ArgumentOf(ran.Result),
			{ObjectID: argument},
			{Value: cdp.Raw(strconv.Itoa(maxSavedResult))},
		},
	})
	if err != nil || written.ExceptionDetails != nil {
		return result, errors.Join(err, page.Thrown(written.ExceptionDetails))
	}
	return result, cdp.Decode(written.Result.Value, &result)
}

// contextOf reads the context from an object id ("isolate.context.object"). Only the
// Runtime domain, which sites can detect, would name a frame's own world otherwise.
func contextOf(object runtime.RemoteObjectID) runtime.ExecutionContextID {
	parts := strings.Split(string(object), ".")
	id, _ := strconv.ParseInt(parts[max(0, len(parts)-2)], 10, 64)
	return runtime.ExecutionContextID(id)
}

func mayEval(c *call) error {
	if c.Settings.Get().AllowEval {
		return nil
	}
	return fault.New(fault.NotAllowed,
		"Running script is turned off (the setting allowEval). The person can turn it on in Pillion's settings; "+
			"the other tools still work.")
}

func beginScript(c *call) error {
	if err := c.beginActing(); err != nil {
		return err
	}
	return c.Control.MayScript(c.Tab)
}

// withholdResult covers a script that was still running when the person took a related tab over.
func withholdResult(c *call) error {
	if err := c.Control.MayScript(c.Tab); err != nil && c.Ctx.Err() == nil {
		return step.Explained(fault.UserTookOver, fault.AwaitHandBack, "The script ran, but its result is withheld. %s",
			fault.MessageOf(err))
	}
	return nil
}
