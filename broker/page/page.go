package page

import (
	"context"

	"tabwarden/broker/browser"
	"tabwarden/broker/model"
)

// Page is one tab. It is safe for concurrent use.
type Page struct{}

// New makes the Page of a tab.
func New(_ browser.Tab, _ Host, _ int) *Page { return &Page{} }

func unsupported() error { return model.Fail(model.Unsupported, "This is not built yet.") }

// CheckSteps refuses what can be refused without a browser.
func CheckSteps(_ []model.Step) error { return nil }

// Navigate opens a URL, or goes back, forward or reloads.
func (p *Page) Navigate(context.Context, Call, string) (Result, error) {
	return Result{}, unsupported()
}

// Read reads the page.
func (p *Page) Read(context.Context, Call, model.ReadArgs) (Result, error) {
	return Result{}, unsupported()
}

// Act runs steps.
func (p *Page) Act(context.Context, Call, model.ActArgs) (Result, error) {
	return Result{}, unsupported()
}

// Evaluate runs a script.
func (p *Page) Evaluate(context.Context, Call, model.EvaluateArgs) (Result, error) {
	return Result{}, unsupported()
}

// Prepare attaches and sets up.
func (p *Page) Prepare(context.Context) error { return nil }

// TakeNews returns the news.
func (p *Page) TakeNews() []string { return nil }

// RulesChanged asks the host again.
func (p *Page) RulesChanged() {}

// Rest detaches.
func (p *Page) Rest(context.Context) {}

// Close stops listening.
func (p *Page) Close() {}
