version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, nolintlint, revive, unconvert, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        model:
          files: ["**/broker/model/*.go"]
          deny:
            - { pkg: tabwarden/, desc: model imports nothing of ours }
        below-the-broker:
          files: ["**/broker/browser/**", "**/broker/page/**", "**/broker/profiles/**", "**/broker/store/**", "!$test"]
          deny:
            - { pkg: tabwarden/broker$, desc: imports point from the broker downwards }
            - { pkg: tabwarden/broker/gateway, desc: imports point from the gateway downwards }
            - { pkg: github.com/mark3labs/mcp-go, desc: only the gateway speaks MCP }
        no-sql:
          files: ["$all", "!**/broker/store/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: only the store speaks SQL }
        rules:
          files: ["**/broker/*.go", "!$test"]
          deny:
            - { pkg: tabwarden/broker/gateway, desc: imports point from the gateway downwards }
            - { pkg: github.com/mark3labs/mcp-go, desc: only the gateway speaks MCP }
        below-the-programs:
          files: ["**/broker/**", "**/native/**", "**/installer/**", "!$test"]
          deny:
            - { pkg: tabwarden/app, desc: app is the top }
            - { pkg: tabwarden/tray, desc: only app imports the tray }
        gui:
          files: ["$all", "!**/tray/**", "!**/app/tabwarden-tray/**"]
          deny:
            - { pkg: fyne.io/, desc: only the tray links a GUI library }
            - { pkg: github.com/getlantern/systray, desc: only the tray links a GUI library }
        relay:
          files: ["$all", "!**/broker/relay/**", "!**/app/tabwarden-relay/**", "!$test"]
          deny:
            - { pkg: github.com/redis/, desc: Redis stays in the relay }
            - { pkg: tabwarden/broker/relay, desc: the relay is a program of its own }
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
