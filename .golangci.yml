version: "2"

run:
  tests: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - lll
    - makezero
    - mirror
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Text goes to writers that keep their first error, or to stderr.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocognit:
      min-complexity: 40
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # Only the seam must name every game in every switch.
      - linters: [exhaustive]
        path-except: rules/seam\.go
      # A test's table reads best with a case to a line.
      - linters: [lll]
        path: _test\.go
      # Closing what was only read can lose nothing. Written files go through internal/safefile.
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)$'
      # Nor can a scratch folder that stays behind.
      - linters: [errcheck]
        source: '^\s*defer os\.RemoveAll\('

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt
