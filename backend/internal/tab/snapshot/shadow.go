package snapshot

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

// Discover gives the page scripts access to every closed shadow root in the top document's process.
func (v *View) Discover(ctx context.Context) error {
	return discoverIn(ctx, v.page.Session(), v.page.Documents())
}

// DiscoverAll is Discover for every process that shows a frame of the page. It leaves out
// a large document, whose closed roots are learned as they are read.
func DiscoverAll(ctx context.Context, p *page.Page) error {
	documents, done := p.Documents(), map[*cdp.Session]bool{}
	for _, d := range documents {
		if done[d.Session] {
			continue
		}
		done[d.Session] = true
		seen, err := d.Engine().Overview(ctx)
		if err != nil {
			return err
		}
		if seen.Elements > 4*smallPage {
			continue
		}
		if err := discoverIn(ctx, d.Session, documents); err != nil {
			return err
		}
	}
	return nil
}

// discoverIn fetches the DOM of a process only when it has closed roots that the scripts do not know.
func discoverIn(ctx context.Context, s *cdp.Session, documents []*page.Document) error {
	known, err := knowsAllRoots(ctx, s, documents)
	if known || err != nil {
		return err
	}
	_, err = inEach(inProcess(s, documents), func(d *page.Document) ([]int, error) {
		err := learnRoots(ctx, d)
		if err == nil {
			_, err = d.Engine().CountForSearch(ctx, true) // So that its searches include the new roots.
		}
		return nil, err
	})
	return err
}

func inProcess(s *cdp.Session, documents []*page.Document) []*page.Document {
	return slices.DeleteFunc(slices.Clone(documents), func(d *page.Document) bool { return d.Session != s })
}

// knowsAllRoots compares two counts of a process's nodes: the protocol's, which goes through closed roots, and the scripts'.
func knowsAllRoots(ctx context.Context, s *cdp.Session, documents []*page.Document) (bool, error) {
	cdp.Send(s, dom.Enable, dom.EnableParams{})
	search := cdp.Send(s, dom.PerformSearch, dom.PerformSearchParams{Query: "<"})
	cdp.Send(s, dom.Disable, cdp.Empty{})
	for _, thorough := range []bool{false, true} {
		counts, err := inEach(inProcess(s, documents), func(d *page.Document) ([]int, error) {
			count, err := d.Engine().CountForSearch(ctx, thorough)
			return []int{count}, err
		})
		if err != nil {
			return false, err
		}
		found, err := search.Wait(ctx)
		if err != nil && !page.IsRefusal(err) {
			return false, err
		}
		unknown := int(found.ResultCount)
		for _, count := range counts {
			unknown -= count
		}
		if err == nil && unknown == 0 || thorough && unknown <= 0 {
			return true, nil
		}
	}
	return false, nil
}

type domNode struct {
	ID             page.Node            `json:"backendNodeId"`
	ShadowRootType proto.ShadowRootType `json:"shadowRootType"`
	Children       []domNode            `json:"children"`
	ShadowRoots    []domNode            `json:"shadowRoots"`
	ChildCount     int                  `json:"childNodeCount"`
}

var describeNode = cdp.Command[dom.DescribeNodeParams, struct {
	Node domNode `json:"node"`
}]{Method: dom.CommandDescribeNode}

// Chromium cannot send a message that is nested much deeper.
const describeDepth = 60

func learnRoots(ctx context.Context, d *page.Document) error {
	top, err := d.Engine().RootElement(ctx)
	if err != nil {
		return err
	}
	var closed []page.Node
	var collect func(domNode)
	pending := []page.Node{top}
	collect = func(n domNode) {
		if n.ShadowRootType == proto.ShadowRootTypeUserAgent {
			return
		}
		if n.ShadowRootType == proto.ShadowRootTypeClosed {
			closed = append(closed, n.ID)
		}
		if n.ChildCount > 0 && len(n.Children) == 0 {
			pending = append(pending, n.ID)
			return
		}
		for _, inner := range append(n.ShadowRoots, n.Children...) {
			collect(inner)
		}
	}
	asked := map[page.Node]bool{}
	for len(pending) > 0 {
		next := pending[0]
		if pending = pending[1:]; asked[next] {
			continue
		}
		asked[next] = true
		described, err := cdp.Call(ctx, d.Session, describeNode, dom.DescribeNodeParams{
			BackendNodeID: next, Depth: new(int64(describeDepth)), Pierce: new(true),
		})
		if err = d.Explain(err); err != nil && !page.IsRefusal(err) {
			return err
		}
		collect(described.Node)
	}
	if len(closed) == 0 {
		return nil
	}
	return d.Engine().LearnRoots(ctx, closed...)
}

// searchable lists the documents that a search covers: every one that is drawn, with
// its closed roots known. It also counts the frames that did not answer.
func (v *View) searchable(ctx context.Context, skipFrames bool) (documents []*page.Document, silent int, err error) {
	main, err := v.main(ctx)
	if err != nil {
		return nil, 0, err
	}
	all := v.page.Documents()
	if skipFrames {
		all = []*page.Document{main}
	}
	if err := v.Discover(ctx); err != nil {
		return nil, 0, err
	}
	if err := v.followRedraws(ctx, main, unknownRedraws); err != nil {
		return nil, 0, err
	}
	discover := map[*cdp.Session]func() error{main.Session: func() error { return nil }}
	limited, cancel := context.WithTimeout(ctx, frameTimeout+time.Duration(len(all))*timePerFrame)
	defer cancel()
	for _, d := range all {
		if discover[d.Session] == nil {
			discover[d.Session] = sync.OnceValue(func() error { return discoverIn(limited, d.Session, all) })
		}
	}
	var unanswered atomic.Int64
	documents, err = inEach(all, func(d *page.Document) ([]*page.Document, error) {
		_, err := d.Frame.ToViewport(limited)
		if err == nil {
			err = discover[d.Session]()
		}
		if err == nil {
			return []*page.Document{d}, nil
		}
		if errors.Is(err, context.DeadlineExceeded) {
			unanswered.Add(1)
		}
		return nil, context.Cause(ctx)
	})
	return documents, int(unanswered.Load()), err
}
