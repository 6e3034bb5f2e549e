# Linux commands. On Windows, use build.ps1.

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tabwarden
GOLANGCI := $(CACHE)/golangci-lint-v2.16.0/golangci-lint
NODE_MODULES := $(patsubst %/package-lock.json,%/node_modules,$(filter-out app/bench/%,$(shell git ls-files '*package-lock.json')))
WINDOWS := GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc

.PHONY: run build test lint test-windows bench docs screenshots

run: ## Start the app, play the demo and say how to connect an agent
	@.ci/run-app

build: ## Build the three programs into dist/
	@.ci/install build gui
	go build -o dist/ ./app/tabwarden ./app/tabwarden-tray ./app/tabwarden-relay

test: lint ## Lint, then run every test on Linux
	go test -p 2 -timeout 30m ./...
	TABWARDEN_TEST_DRIVER=direct go test -timeout 30m ./broker/page/...

lint: packages $(NODE_MODULES) $(GOLANGCI) ## Run the linters and compile for Windows
	$(GOLANGCI) run
	.ci/lint-js
	go vet ./...
	$(WINDOWS) go vet -trimpath ./...

test-windows: packages $(NODE_MODULES) ## Build the MSI and test it under Wine (needs micromamba)
	.ci/test-windows

bench: ## Race the peers
	app/bench/run $(ARGS)

docs: ## Regenerate the tool reference
	go test ./broker/gateway -run ToolReference -update

screenshots: packages ## Regenerate the pictures in docs/images
	go test ./app/tabwarden-tray -count=1 -tags screenshots -run Screenshots
	rm -f docs/images/demo.gif
	go run ./app/tabwarden demo --gif docs/images/demo.gif

.PHONY: packages
packages:
	@.ci/install build gui browser test

%/node_modules: %/package-lock.json | packages
	cd $* && npm ci --ignore-scripts --no-audit --no-fund && touch node_modules

$(GOLANGCI):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
