package tools

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

// allowedMethods stay within one tab: none reaches other tabs, cookie stores or files, or navigates.
var allowedMethods = map[string]string{
	"Accessibility": "getFullAXTree getPartialAXTree queryAXTree",
	"CSS": "enable disable getComputedStyleForNode getInlineStylesForNode getMatchedStylesForNode " +
		"getPlatformFontsForNode forcePseudoState",
	"DOM": "enable getDocument describeNode getAttributes getBoxModel getContentQuads getNodeForLocation getOuterHTML " +
		"querySelector querySelectorAll resolveNode focus scrollIntoViewIfNeeded",
	"DOMDebugger": "getEventListeners",
	"DOMSnapshot": "captureSnapshot",
	"Emulation": "setCPUThrottlingRate setEmulatedMedia setEmulatedVisionDeficiency setGeolocationOverride " +
		"clearGeolocationOverride " +
		"setLocaleOverride setTimezoneOverride",
	"Input":       "dispatchMouseEvent dispatchTouchEvent insertText",
	"Network":     "emulateNetworkConditions setBlockedURLs setCacheDisabled",
	"Page":        "getFrameTree getLayoutMetrics getNavigationHistory getAppManifest",
	"Performance": "enable disable getMetrics",
	"Profiler":    "enable disable start stop startPreciseCoverage takePreciseCoverage stopPreciseCoverage",
	"Runtime":     "evaluate callFunctionOn getProperties getHeapUsage releaseObject",
}

// These would name one of Pillion's own isolated worlds.
var refusedParams = []string{"contextId", "executionContextId", "uniqueContextId"}

type cdpArgs struct {
	Method string         `json:"method" is:"required"`
	Params map[string]any `json:"params"`
	Common
}

var cdpTool = define("browser_cdp", acts, "Send one Chrome DevTools Protocol command from an allowlist to the tab.", sendCDP)

func sendCDP(c *call, args cdpArgs) error {
	if err := mayEval(c); err != nil {
		return err
	}
	domain, method, _ := strings.Cut(args.Method, ".")
	if allowed := strings.Fields(allowedMethods[domain]); !slices.Contains(allowed, method) {
		return fault.New(fault.NotAllowed,
			"%s is not on browser_cdp's allowlist, which is fixed. Of that domain it has %v; docs/tools.md lists all.",
			quote.Value(args.Method), allowed)
	}
	for _, name := range refusedParams {
		if _, given := args.Params[name]; given {
			return fault.New(fault.NotAllowed,
				"browser_cdp takes no %s. To run script in a frame, use browser_eval with a ref.", name)
		}
	}
	if err := beginScript(c); err != nil {
		return err
	}
	if domain == "Input" {
		if err := c.LiftSeal(nil); err != nil {
			return err
		}
	}
	secrets := c.LearnSecrets(c.Ctx, c.Page)
	var result cdp.Raw
	err := c.RunScript(nil, codeIn(args.Params), func(guarded context.Context) (err error) {
		ctx, cancel := context.WithTimeout(guarded, evalLimit)
		defer cancel()
		result, err = cdp.Call(ctx, c.Page.Session(), cdp.Command[map[string]any, cdp.Raw]{Method: args.Method}, args.Params)
		// Unlike browser_eval it is tied to no document, so it may have run in one that loaded meanwhile.
		return cmp.Or(c.MarkScripted(), err)
	})
	if err := withholdResult(c); err != nil {
		return err
	}
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		return fault.Invalid("The browser refused %s: %s. Check its parameters.", args.Method, refusal.Message)
	}
	if err != nil {
		return err
	}
	sent, _ := json.Marshal(args.Params, json.Deterministic(true)) // They came from JSON.
	c.Page.NoteCommand(page.Override{Method: args.Method, Params: string(sent)})
	// Chromium escapes all that is not ASCII, which would hide a secret from the redactor.
	_ = result.Format(jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(false)) // It has been parsed once already.
	c.reply.sayJSON(c.MaskJSON(string(result), secrets),
		cmp.Or(map[string]string{"Profiler.stop": "browser_perf sums up a profile"}[args.Method], "ask for less"))
	return nil
}

// codeIn is a command's script and its other parameters, whose strings the guard finds as it does a script's.
func codeIn(params map[string]any) string {
	rest := maps.Clone(params)
	expression, _ := rest["expression"].(string)
	function, _ := rest["functionDeclaration"].(string)
	delete(rest, "expression")
	delete(rest, "functionDeclaration")
	written, _ := json.Marshal(rest) // They came from JSON.
	return expression + function + "\n" + string(written)
}
