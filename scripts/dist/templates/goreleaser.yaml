# Filled in by scripts/dist, whose fields are in double square brackets. Those in braces are GoReleaser's own.
version: 2
project_name: deckhand
dist: [[json .Built]]
snapshot:
  version_template: [[json .Version]]
changelog: {disable: true}
checksum: {disable: true}

builds:
  - main: ./cmd/deckhand
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    targets:
[[- range .Targets]]
      - [[.OS]]_[[.Arch]]
[[- end]]

archives:
  - name_template: "deckhand-{{.Version}}-{{.Os}}-{{.Arch}}"
    wrap_in_directory: true
    format_overrides: [{goos: windows, formats: [zip]}]
    files:
      - LICENSE
      - README*.md
      - CHANGELOG.md
      - CONTRIBUTING.md
      - docs/*
      - {src: [[json .Licences]], strip_parent: true}
      - {src: [[json .Extension]], strip_parent: true}
[[- if .Has "linux"]]

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{.ConventionalFileName}}"
    description: [[json .Description]]
    homepage: [[json .Repository]]
    maintainer: The deckhand project
    license: MIT
    section: web
    # Not recommended, since apt would then install Ubuntu's snap beside a Chrome that works better.
    suggests: [chromium]
    contents:
      - {src: LICENSE, dst: /usr/share/doc/deckhand/copyright}
      - {src: [[json .Licences]], dst: /usr/share/doc/deckhand/THIRD_PARTY_LICENSES.txt}
      - {src: README.md, dst: /usr/share/doc/deckhand/README.md}
      - {src: docs/*, dst: /usr/share/doc/deckhand/docs}
[[- end]]
[[- if or (.Has "linux") (.Has "darwin")]]

brews:
  - repository: {owner: [[json .Owner]], name: homebrew-tap}
    url_template: "[[.Repository]]/releases/download/v{{.Version}}/{{.ArtifactName}}"
    description: [[json .Description]]
    homepage: [[json .Repository]]
    license: MIT
    skip_upload: true
    extra_install: doc.install "THIRD_PARTY_LICENSES.txt", "docs"
    test: assert_match version.to_s, shell_output("#{bin}/deckhand version")
[[- end]]
[[- if .Has "windows"]]

scoops:
  - repository: {owner: [[json .Owner]], name: scoop-bucket}
    url_template: "[[.Repository]]/releases/download/v{{.Version}}/{{.ArtifactName}}"
    description: [[json .Description]]
    homepage: [[json .Repository]]
    license: MIT
    skip_upload: true
[[- end]]
