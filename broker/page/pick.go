package page

import (
	"context"
)

// Pick has the person point at an element.
func (p *Page) Pick(context.Context, string) (Result, error) { return Result{}, unsupported() }
