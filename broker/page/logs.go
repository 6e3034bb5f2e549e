package page

import (
	"context"

	"tabwarden/broker/model"
)

// Logs returns what the tab logged or fetched.
func (p *Page) Logs(context.Context, model.LogsArgs) (Result, error) { return Result{}, unsupported() }
