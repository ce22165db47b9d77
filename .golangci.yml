version: "2"
run:
  build-tags: [slow]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gochecknoinits, gocritic, misspell, nilnesserr, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      # A read-only handle has nothing to lose on Close, and a failed write to a terminal has nowhere to be reported.
      exclude-functions: [os.RemoveAll, fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # Imports point down the list in docs/architecture.md, never up.
      rules:
        below-app:
          files: ["**/internal/**", "!**/internal/app/**", "!$test"]
          deny:
            - pkg: github.com/deckhand/deckhand/internal/app
        below-fronts:
          files: ["**/internal/**", "!**/internal/app/**", "!**/internal/front/**", "!**/internal/daemon/**", "!$test"]
          deny:
            - pkg: github.com/deckhand/deckhand/internal/front
            - pkg: github.com/deckhand/deckhand/internal/daemon
        below-toolsets:
          files: ["**/internal/**", "!**/internal/app/**", "!**/internal/front/**", "!**/internal/daemon/**", "!**/internal/feature/**", "!$test"]
          deny:
            - pkg: github.com/deckhand/deckhand/internal/feature
        below-sessions:
          files: ["**/internal/feature/search/*/*.go", "**/internal/driver/page/**", "**/internal/session/profile/**", "!$test"]
          deny:
            - pkg: github.com/deckhand/deckhand/internal/session
        below-pages:
          files: ["**/internal/driver/browser/**", "!$test"]
          deny:
            - pkg: github.com/deckhand/deckhand/internal/session
            - pkg: github.com/deckhand/deckhand/internal/driver/page
        leaves:
          files: ["**/internal/driver/cdp/**", "**/internal/driver/browser/relay/**", "**/internal/command/**", "**/internal/base/config/**", "**/internal/base/store/**", "!$test"]
          deny:
            - pkg: github.com/deckhand/deckhand/internal/session
            - pkg: github.com/deckhand/deckhand/internal/driver/page
            - pkg: github.com/deckhand/deckhand/internal/driver/browser
  exclusions:
    rules:
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'
formatters:
  enable: [gofmt]
