name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The tests install Debian's packages; on Ubuntu, Chromium is a snap.
    container:
      image: golang:1.27-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: make test

  windows:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Test, with Windows PowerShell 5.1
        shell: powershell
        run: .\build.ps1 -Test
      - name: Build the release, with PowerShell 7
        shell: pwsh
        env:
          CERTIFICATE: ${{ github.ref_type == 'tag' && secrets.CERTIFICATE_PFX_BASE64 || '' }}
          TABWARDEN_CERTIFICATE_PASSWORD: ${{ github.ref_type == 'tag' && secrets.CERTIFICATE_PASSWORD || '' }}
          TIMESTAMP_SERVER: ${{ vars.TIMESTAMP_SERVER }}
        run: |
          $options = @{}
          if ($env:GITHUB_REF_TYPE -eq 'tag') { $options.Version = $env:GITHUB_REF_NAME.TrimStart('v') }
          if ($env:CERTIFICATE) {
            $options.Certificate = Join-Path $env:RUNNER_TEMP 'signer.pfx'
            $options.TimestampServer = $env:TIMESTAMP_SERVER
            [IO.File]::WriteAllBytes($options.Certificate, [Convert]::FromBase64String($env:CERTIFICATE))
          }
          .\build.ps1 @options
      - name: Install, repair while running, and uninstall
        shell: pwsh
        run: |
          $msi = (Get-Item dist\*.msi).FullName
          $program = "$env:LOCALAPPDATA\Programs\Tabwarden\tabwarden.exe"
          function Invoke-Installer($Verb) {
            $installer = Start-Process msiexec "$Verb `"$msi`" /qn" -PassThru
            $installer.WaitForExit()
            if ($installer.ExitCode) { throw "msiexec $Verb ended with $($installer.ExitCode)" }
          }
          Invoke-Installer /i
          $broker = Start-Process $program serve -PassThru
          & $program demo
          if ($LASTEXITCODE) { throw 'The installed program failed the demo' }
          Invoke-Installer /fa
          if (-not $broker.HasExited) { throw 'The repair left the old broker running' }
          Invoke-Installer /x
          if (Test-Path $program) { throw 'The uninstall left the program' }
      - uses: actions/upload-artifact@v4
        with:
          name: tabwarden-windows
          path: dist
