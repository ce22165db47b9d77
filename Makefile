export CGO_ENABLED := 0
# With the same flags, the build, the tests and the linters share what was compiled.
export GOFLAGS += -trimpath
export PATH := $(CURDIR)/.tools/node/bin:$(PATH):$(CURDIR)/.tools/lint/bin:$(CURDIR)/.tools/gitea/bin
export PATH := $(PATH):$(CURDIR)/.tools/actionlint/bin:$(CURDIR)/.tools/goreleaser/bin
export DECKHAND_TEST_BINARY := $(CURDIR)/bin/deckhand
# Cached findings carry a checkout's paths, which another checkout's exclusions do not match.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

# Each test runs a browser, so more than three or four at once would only slow them all. Vetting is left to lint.
TEST := go test -vet off -count 1 -timeout 20m

.PHONY: build run test test-unit test-windows test-all race lint generate docs freeze web dist bench fuzz

build:
	go build -ldflags '-s -w' -o bin/deckhand ./cmd/deckhand

run: build
	@scripts/install-tools run
	go run ./examples/tour bin/deckhand

test: build
	@scripts/install-tools test
	$(TEST) -p 2 -parallel 2 ./...

test-unit:
	@scripts/install-tools unit
	@$(TEST) $$(scripts/unit-packages)

# The Windows build, under Wine.
test-windows:
	@scripts/install-tools test
	@scripts/install-wine
	$(TEST) -timeout 40m -parallel 1 -tags wine ./test/wine

test-all: build test-windows
	@scripts/install-tools test
	@scripts/install-slow-tools
	$(TEST) -timeout 60m -p 1 -parallel 3 -tags slow ./...

# The race detector needs cgo, and so a C compiler.
race:
	@scripts/install-tools test
	scripts/race $(RACE)

lint:
	@scripts/install-tools lint
	go vet -tags slow,wine ./...
	go build -o .tools/vet ./scripts/vet
	for system in windows darwin; do GOOS=$$system GOFLAGS=-tags=slow,wine .tools/vet ./... || exit 1; done
	env actionlint
	env golangci-lint run
	npx eslint .
	npx vue-tsc -p web/ui
	scripts/build-web --check
	go run ./internal/feature/plugin/zod/generate node_modules/zod .tools/zod && diff -rq .tools/zod internal/feature/plugin/zod/dist
	go run ./internal/feature/plugin/builtin/generate .tools/builtin && diff -rq .tools/builtin internal/feature/plugin/builtin/dist
	cd internal/driver/cdp/protocol && go run ./generate $(CURDIR)/node_modules/devtools-protocol/json messages.txt /dev/stdout | diff - generated.go
	for config in $$(find internal -name tsconfig.json); do npx tsc -p $$config || exit 1; done

web:
	@scripts/install-tools lint
	scripts/build-web

generate:
	go generate ./internal/driver/... ./internal/feature/plugin/builtin

docs:
	go test ./internal/app -run TestReferencePages -update

freeze: build
	go test ./test/promises -freeze

dist:
	@scripts/install-tools dist
	rm -rf dist
	go run ./scripts/dist dist $(TARGETS)

bench: build
	@scripts/install-tools lint
	@[ bench/node_modules/.package-lock.json -nt bench/package-lock.json ] || npm ci --prefix bench --ignore-scripts --no-audit --no-fund
	go run ./bench $(BENCH)

fuzz: build
	scripts/fuzz
