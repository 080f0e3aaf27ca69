name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    name: ${{ matrix.task }} on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
        task: [test, package]
        include:
          - system: ubuntu-24.04
            task: test windows
    runs-on: ${{ matrix.system }}
    # Linux packages are built on the oldest system that they are meant for.
    container: ${{ startsWith(matrix.system, 'ubuntu') && 'rust:1.95-bookworm' || '' }}
    timeout-minutes: 120
    steps:
      # Tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: runner.os != 'Linux'
        uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux' && matrix.task != 'package'
        uses: mamba-org/setup-micromamba@v2
      - if: runner.os == 'Windows' && matrix.task == 'package'
        run: choco install nsis --yes --no-progress
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.task }}

      # Only a tagged release is signed, and only where the repository has these secrets.
      - name: Load the Windows signing certificate
        if: runner.os == 'Windows' && matrix.task == 'package' && github.ref_type == 'tag'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          if (-not $env:CERTIFICATE) { exit 0 }
          $file = Join-Path $env:RUNNER_TEMP 'signing.pfx'
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $loaded = Import-PfxCertificate $file -CertStoreLocation Cert:\CurrentUser\My -Password $password
          Remove-Item $file
          "UMC_WINDOWS_THUMBPRINT=$($loaded.Thumbprint)" >> $env:GITHUB_ENV
      - name: Pass on the Apple signing keys
        if: runner.os == 'macOS' && matrix.task == 'package' && github.ref_type == 'tag'
        env:
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        # The bundler would take an empty variable for a key.
        run: env | grep '^APPLE_[A-Z_]*=.' >> "$GITHUB_ENV" || true

      - run: cargo xtask ${{ matrix.task }}
      - if: matrix.task == 'package'
        uses: actions/upload-artifact@v4
        with:
          name: umc-vault-${{ runner.os }}
          path: dist/
          if-no-files-found: error
