version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    # Data flows one way: export, tracker or alert -> ticket -> learn -> dispatch -> desk -> store, notify.
    depguard:
      rules:
        ticket:
          files: ["${config-path}/ticket/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        learn:
          files: ["**/internal/learn/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/firsthop/firsthop/ticket
            - github.com/firsthop/firsthop/internal/learn
            - github.com/firsthop/firsthop/internal/atomicfile
            - github.com/firsthop/firsthop/internal/hugepages
            - github.com/firsthop/firsthop/internal/parallel
          deny:
            - {pkg: github.com/firsthop/firsthop, desc: learn turns tickets into rankings and knows no other layer}
            - {pkg: database/sql, desc: learn knows no database}
            - {pkg: encoding/csv, desc: learn knows no export format}
        offline:
          files: ["**/internal/learn/**", "**/internal/backtest/**", "**/internal/export/**", "**/internal/dispatch/**", "!**/internal/learn/bert/**", "!$test"]
          deny:
            - {pkg: net/http, desc: no ticket text leaves the machine from here}
        export:
          files: ["**/internal/export/**", "!$test"]
          deny:
            - {pkg: github.com/firsthop/firsthop$, desc: export gives tickets and knows no model}
            - {pkg: github.com/firsthop/firsthop/internal/learn/rankers, desc: export gives tickets and knows no model}
            - {pkg: github.com/firsthop/firsthop/internal/store, desc: export knows no database}
        dispatch:
          files: ["**/internal/dispatch/**", "!$test"]
          deny:
            - {pkg: database/sql, desc: dispatch is pure functions}
            - {pkg: os, desc: dispatch is pure functions}
            - {pkg: github.com/firsthop/firsthop/internal/store, desc: dispatch is pure functions}
        below-desk:
          files: ["**/internal/**", "!**/internal/desk/**", "!**/internal/api/**", "!**/internal/connect/**", "!**/internal/web/**", "!$test"]
          deny:
            - {pkg: github.com/firsthop/firsthop/internal/desk, desc: only its faces and the commands know the desk}
            - {pkg: github.com/firsthop/firsthop/internal/api, desc: only the commands know the faces}
            - {pkg: github.com/firsthop/firsthop/internal/web, desc: only the commands know the faces}
        drivers:
          files: ["$all", "!**/internal/store/**", "!$test"]
          deny:
            - {pkg: modernc.org/sqlite, desc: only store talks to a database}
            - {pkg: github.com/jackc/pgx, desc: only store talks to a database}
        command-line:
          files: ["$all", "!**/cmd/**"]
          deny:
            - {pkg: github.com/spf13/cobra, desc: flags belong to cmd}
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [gocognit, noctx, unparam]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/firsthop/firsthop]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
