# Read by packaging/release, which sets the variables. Every time is the commit's, so builds repeat to the byte.
version: 2
project_name: firsthop
snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - &build
    id: linux
    main: ./cmd/firsthop
    goos: [linux]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: desktop
    goos: [darwin, windows]
    skip: "{{ .Env.LINUX_ONLY }}"

archives:
  - wrap_in_directory: true
    formats: [tar.gz]
    format_overrides: [{goos: windows, formats: [zip]}]
    builds_info: &info {owner: root, group: root, mtime: "{{ .CommitDate }}"}
    files:
      - {src: "{README.md,CHANGELOG.md,LICENSE,THIRD_PARTY_NOTICES}", info: *info}
      - {src: docs/*, info: *info}
      - {src: packaging/made/completions/*, dst: completions, info: *info}

nfpms:
  - ids: [linux]
    formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The firsthop maintainers <maintainers@users.noreply.firsthop.example>
    section: net
    description: |-
      sends help-desk tickets to the right expert on the first hop
      firsthop learns from a help desk's history who resolves what, and routes each
      new ticket or alert, with its reasons. It is a command line, and a service with
      a web console.
    dependencies: [adduser, ca-certificates, init-system-helpers (>= 1.52)]
    mtime: "{{ .CommitDate }}"
    contents:
      - {src: packaging/debian/firsthop.service, dst: /lib/systemd/system/firsthop.service}
      - {src: packaging/debian/firsthop.yaml, dst: /etc/firsthop/firsthop.yaml, type: config|noreplace}
      - {src: packaging/made/completions/firsthop.bash, dst: /usr/share/bash-completion/completions/firsthop}
      - {src: packaging/made/completions/firsthop.zsh, dst: /usr/share/zsh/vendor-completions/_firsthop}
      - {src: packaging/made/completions/firsthop.fish, dst: /usr/share/fish/vendor_completions.d/firsthop.fish}
      - {src: packaging/made/changelog.gz, dst: /usr/share/doc/firsthop/changelog.gz}
      - {src: packaging/debian/copyright, dst: /usr/share/doc/firsthop/copyright}
      - {src: "{README.md,CHANGELOG.md,THIRD_PARTY_NOTICES}", dst: /usr/share/doc/firsthop/}
      - {src: docs, dst: /usr/share/doc/firsthop/docs}
    scripts:
      postinstall: packaging/debian/postinst
      preremove: packaging/debian/prerm
      postremove: packaging/debian/postrm
    deb:
      lintian_overrides: [statically-linked-binary, no-manual-page]

checksum:
  name_template: SHA256SUMS
