package page

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"time"

	"tabwarden/broker/model"
)

const (
	// Without max_pages, this many pages are read into a reply, and this many into a file.
	replyPages, filePages = 20, 1000
	// maxGathered bounds the bytes of all pages together.
	maxGathered = 50 << 20
	// turnPatience is how long a page gets to change after the click has settled, and controlPatience
	// how long its control gets to come back.
	turnPatience, controlPatience = 3 * time.Second, 500 * time.Millisecond
	// serverPatience takes the place of either while a request that followed the click has no answer.
	serverPatience = 20 * time.Second
)

var (
	anyRef      = regexp.MustCompile(`[@\x01]\d+`)
	placeholder = regexp.MustCompile(`(?i)^\W*(loading( \w+)?(…|\.\.\.)|loading|please wait|加载中)[^\w\t]*(\t|$)`)
)

// landmark is what finds an element again once its ref is gone.
type landmark struct {
	Name, Selector  string
	Drawn, Disabled bool
}

// pager reads page after page, clicking the control that turns them.
type pager struct {
	p    *Page
	call Call
	args model.ReadArgs
	// control is as it was last seen, and ref its ref then.
	control landmark
	ref     string

	all, last reading
	pages     int
	size      int
	// requests is how many the tab had made at the last click.
	requests int
	// read holds a digest of each page so far.
	read map[[sha256.Size]byte]bool
}

// readPages returns all pages as one reading, and words for how many and why no more. Beside an error
// it returns those that were read before.
func (p *Page) readPages(ctx context.Context, call Call, args model.ReadArgs) (reading, string, error) {
	g := &pager{p: p, call: call, args: args, read: map[[sha256.Size]byte]bool{}}
	if _, err := parseRef(args.Next); err == nil {
		g.ref = args.Next
	} else {
		g.control.Name = args.Next
	}
	ending, err := g.run(ctx)
	if err != nil {
		ending = "more may follow"
	}
	return g.all, fmt.Sprintf(" from %s; %s", counted(g.pages, "page"), ending), err
}

func (g *pager) run(ctx context.Context) (ending string, err error) {
	g.requests = g.p.logs.requestCount()
	if err := g.p.acrossDocuments(ctx, func() error { return g.begin(ctx) }); err != nil {
		return "", err
	}
	limit := replyPages
	if g.args.SaveAs != "" {
		limit = filePages
	}
	for limit = cmp.Or(g.args.MaxPages, limit); ; {
		if ending, err := g.awaitControl(ctx); ending != "" || err != nil {
			return ending, err
		}
		if g.pages >= limit || g.size > maxGathered {
			return "stopped at the limit, and more follow", nil
		}
		g.requests = g.p.logs.requestCount()
		if _, err := g.p.Act(ctx, g.call, model.ActArgs{Steps: []model.Step{{Do: "click", Ref: g.ref}}}); err != nil {
			return "", err
		}
		if turned, err := g.awaitNewPage(ctx); !turned {
			return "the control led to nothing new", err
		}
	}
}

// begin reads the first page. Turning it may void the refs that the call gave.
func (g *pager) begin(ctx context.Context) (err error) {
	if g.ref != "" {
		if g.control, err = g.p.landmarkOf(ctx, g.ref); err != nil {
			return err
		}
	}
	if g.args.Ref != "" && g.args.Selector == "" {
		part, err := g.p.landmarkOf(ctx, g.args.Ref)
		if err != nil {
			return err
		}
		g.args.Ref, g.args.Selector = "", part.Selector
	}
	first, err := g.p.readOnce(ctx, g.args)
	if err == nil {
		g.all.readMode = first.readMode
		g.add(first)
	}
	return err
}

func (p *Page) landmarkOf(ctx context.Context, ref string) (mark landmark, err error) {
	found, err := p.findRef(ctx, ref)
	if err == nil {
		err = p.call(ctx, found.frame, &mark, "landmarkOf", found.ref)
	}
	return mark, err
}

// awaitControl says why the page cannot be turned, if it cannot.
func (g *pager) awaitControl(ctx context.Context) (ending string, err error) {
	err = g.poll(ctx, controlPatience, func() (bool, error) {
		found, err := g.findControl(ctx)
		switch ending = ""; {
		case !found:
			ending = "the page has no " + Quote(cmp.Or(g.control.Name, g.args.Next)) + " to click"
		case g.control.Disabled:
			ending = Quote(cmp.Or(g.control.Name, g.args.Next)) + " is disabled"
		}
		return ending == "", err
	})
	return ending, err
}

// findControl looks by ref, by name and by place. A name may count what is left, as in "20 more".
func (g *pager) findControl(ctx context.Context) (bool, error) {
	for _, way := range []struct {
		known string
		find  func(context.Context, string) (element, error)
	}{
		{g.ref, g.p.findRef},
		{g.control.Name, func(ctx context.Context, name string) (element, error) { return g.p.findName(ctx, name, "click") }},
		{g.control.Selector, g.p.findSelector},
	} {
		if way.known == "" {
			continue
		}
		found, err := way.find(ctx, way.known)
		if model.HasCode(err, model.StaleRef) || model.HasCode(err, model.TargetNotFound) {
			continue
		}
		// A pager is often both above and below its list, and either will do.
		if err != nil && !model.HasCode(err, model.TargetAmbiguous) {
			return false, err
		}
		var now landmark
		if err := g.p.call(ctx, found.frame, &now, "landmarkOf", found.ref); err != nil && !model.HasCode(err, model.StaleRef) {
			return false, err
		}
		if now.Drawn && (way.known != g.control.Selector || strings.Map(withoutDigits, now.Name) == strings.Map(withoutDigits, g.control.Name)) {
			g.control, g.ref = now, refText(found.ref)
			return true, nil
		}
	}
	return false, nil
}

// awaitNewPage reads until the page shows something that it has not shown before.
func (g *pager) awaitNewPage(ctx context.Context) (turned bool, err error) {
	err = g.poll(ctx, turnPatience, func() (bool, error) {
		now, err := g.p.readOnce(ctx, g.args)
		if model.HasCode(err, model.TargetNotFound) {
			return false, nil
		}
		if turned = err == nil && now.count() > 0 && placeholders(now) <= placeholders(g.last) && !g.read[digestOf(now)]; turned {
			g.add(now)
		}
		return turned, err
	})
	return turned, err
}

// poll asks until the answer is yes or the time is up.
func (g *pager) poll(ctx context.Context, limit time.Duration, ask func() (bool, error)) error {
	began := time.Now()
	for attempt, deadline := 0, began.Add(limit); ; attempt++ {
		if g.p.logs.awaitsAnswer(g.requests) && time.Since(began) < serverPatience {
			deadline = time.Now().Add(limit)
		}
		late, yes := time.Now().After(deadline), false
		err := g.p.acrossDocuments(ctx, func() (err error) {
			yes, err = ask()
			return err
		})
		if err != nil || yes || late {
			return err
		}
		g.p.keepPainting()
		pause(ctx, attempt)
		if err := g.call.Proceed(); err != nil {
			return err
		}
	}
}

func (g *pager) add(page reading) {
	g.read[digestOf(page)] = true
	g.size += g.all.extend(g.last, page)
	g.last = page
	g.pages++
}

// placeholders counts the rows that stand in for a page that is still to come.
func placeholders(r reading) (count int) {
	for _, s := range r.sections {
		for _, row := range s.rows {
			if placeholder.MatchString(row) {
				count++
			}
		}
	}
	return count
}

// digestOf leaves out refs, which are new in each document.
func digestOf(r reading) [sha256.Size]byte {
	var rows []string
	for _, s := range r.sections {
		rows = append(rows, s.rows...)
	}
	text := strings.Join(rows, "\n")
	if r.method == "" || r.unit == "link" {
		text = anyRef.ReplaceAllString(text, "")
	}
	return sha256.Sum256([]byte(text))
}
