version: "2"
run:
  build-tags: [slow, wine]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gochecknoinits, gocritic, lll,
    misspell, nilnesserr, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      # A read-only handle has nothing to lose on Close, and a failed write to a terminal has nowhere to be reported.
      exclude-functions: [os.RemoveAll, fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    lll:
      line-length: 140
      tab-width: 4
    depguard:
      # Imports point down the list in docs/architecture.md. Only app may import everything.
      rules:
        base:
          <<: &internal
            list-mode: lax
            deny: [{pkg: github.com/deckhand/deckhand/internal/, desc: "the allow lists in .golangci.yml do not name it"}]
          files: ["**/internal/base/**", "!$test"]
          allow: [&base github.com/deckhand/deckhand/internal/base]
        driver:
          <<: *internal
          files: ["**/internal/driver/**", "!$test"]
          allow: [*base, &driver github.com/deckhand/deckhand/internal/driver]
        command:
          <<: *internal
          files: ["**/internal/command/**", "!$test"]
          allow: [*base, &command github.com/deckhand/deckhand/internal/command]
        session:
          <<: *internal
          files: ["**/internal/session/**", "!$test"]
          allow: [*base, *driver, *command, &session github.com/deckhand/deckhand/internal/session]
        reply:
          <<: *internal
          files: ["**/internal/reply/**", "!$test"]
          allow: [*base, *driver, *command, *session, &reply github.com/deckhand/deckhand/internal/reply]
        front:
          <<: *internal
          files: ["**/internal/front/**", "!$test"]
          allow: [*base, *command, github.com/deckhand/deckhand/internal/front]
        daemon:
          <<: *internal
          files: ["**/internal/daemon/**", "!$test"]
          allow: [*base, *command, github.com/deckhand/deckhand/internal/daemon]
        # The driver's core, from the bottom up. Its other packages may import all of these.
        driver-cdp:
          <<: *internal
          files: ["**/internal/driver/cdp/**", "!$test"]
          allow: [*base, &cdp github.com/deckhand/deckhand/internal/driver/cdp]
        driver-browser:
          <<: *internal
          files: ["**/internal/driver/browser/**", "!$test"]
          allow: [*base, *cdp, &browser github.com/deckhand/deckhand/internal/driver/browser]
        driver-page:
          <<: *internal
          files: ["**/internal/driver/page/**", "!$test"]
          allow: [*base, *cdp, *browser, &page github.com/deckhand/deckhand/internal/driver/page]
        driver-input:
          <<: *internal
          files: ["**/internal/driver/input/**", "!$test"]
          allow: [*base, *cdp, *browser, *page, &input github.com/deckhand/deckhand/internal/driver/input]
        driver-network:
          <<: *internal
          files: ["**/internal/driver/network/**", "!$test"]
          allow: [*base, *cdp, *browser, *page, *input, &network github.com/deckhand/deckhand/internal/driver/network]
        driver-snapshot:
          <<: *internal
          files: ["**/internal/driver/snapshot/**", "!$test"]
          allow: [*base, *cdp, *browser, *page, *input, *network, &snapshot github.com/deckhand/deckhand/internal/driver/snapshot]
        driver-locator:
          <<: *internal
          files: ["**/internal/driver/locator/**", "!$test"]
          allow:
            - *base
            - *cdp
            - *browser
            - *page
            - *input
            - *network
            - *snapshot
            - &locator github.com/deckhand/deckhand/internal/driver/locator
        driver-prompt:
          <<: *internal
          files: ["**/internal/driver/prompt/**", "!$test"]
          allow: [*base, *cdp, *browser, *page, *network, &prompt github.com/deckhand/deckhand/internal/driver/prompt]
        driver-webmcp:
          <<: *internal
          files: ["**/internal/driver/webmcp/**", "!$test"]
          allow: [*base, *cdp, *page, &webmcp github.com/deckhand/deckhand/internal/driver/webmcp]
        driver-action:
          <<: *internal
          files: ["**/internal/driver/action/**", "!$test"]
          allow: [*base, *cdp, *browser, *page, *input, *network, *snapshot, *locator, *prompt, *webmcp]
        # A feature imports another only where its list names it.
        feature-admin:
          <<: *internal
          files: ["**/internal/feature/admin/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/admin]
        feature-browser:
          <<: *internal
          files: ["**/internal/feature/browser/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/browser]
        feature-chains:
          <<: *internal
          files: ["**/internal/feature/chains/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/chains]
        feature-chat:
          <<: *internal
          files: ["**/internal/feature/chat/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply,
            github.com/deckhand/deckhand/internal/feature/chat,
            github.com/deckhand/deckhand/internal/feature/userscript]
        feature-chrome:
          <<: *internal
          files: ["**/internal/feature/chrome/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply,
            github.com/deckhand/deckhand/internal/feature/chrome,
            github.com/deckhand/deckhand/internal/feature/browser/article,
            github.com/deckhand/deckhand/internal/feature/devtools,
            github.com/deckhand/deckhand/internal/feature/flow,
            github.com/deckhand/deckhand/internal/feature/marker,
            github.com/deckhand/deckhand/internal/feature/site/mediafile,
            github.com/deckhand/deckhand/internal/feature/userscript]
        feature-devtools:
          <<: *internal
          files: ["**/internal/feature/devtools/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/devtools]
        feature-editor:
          <<: *internal
          files: ["**/internal/feature/editor/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply,
            github.com/deckhand/deckhand/internal/feature/editor,
            github.com/deckhand/deckhand/internal/feature/chat,
            github.com/deckhand/deckhand/internal/feature/userscript]
        feature-flow:
          <<: *internal
          files: ["**/internal/feature/flow/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply,
            github.com/deckhand/deckhand/internal/feature/flow,
            github.com/deckhand/deckhand/internal/feature/browser/document/office]
        feature-live:
          <<: *internal
          files: ["**/internal/feature/live/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/live]
        feature-marker:
          <<: *internal
          files: ["**/internal/feature/marker/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/marker]
        feature-plugin:
          <<: *internal
          files: ["**/internal/feature/plugin/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply,
            github.com/deckhand/deckhand/internal/feature/plugin,
            github.com/deckhand/deckhand/internal/feature/site]
        feature-search:
          <<: *internal
          files: ["**/internal/feature/search/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/search]
        feature-setup:
          <<: *internal
          files: ["**/internal/feature/setup/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/setup]
        feature-site:
          <<: *internal
          files: ["**/internal/feature/site/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/site]
        feature-ssh:
          <<: *internal
          files: ["**/internal/feature/ssh/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/ssh]
        feature-userscript:
          <<: *internal
          files: ["**/internal/feature/userscript/**", "!$test"]
          allow: [*base, *driver, *command, *session, *reply, github.com/deckhand/deckhand/internal/feature/userscript]
  exclusions:
    rules:
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'
      # A struct tag cannot be broken.
      - linters: [lll]
        source: '`(json|yaml):"'
formatters:
  enable: [gofmt]
