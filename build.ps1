#Requires -Version 5.1
<#
.SYNOPSIS
Builds Tabwarden for Windows into dist: the executables, the MSI, the portable ZIP, the extension's ZIP and checksums.

.DESCRIPTION
On Windows it installs what is missing: Go and gcc with winget, and WiX v3 into .cache.
On Linux it needs mingw-w64 and msitools, which make test-windows installs.

.PARAMETER Run
Builds the executables only, shows the demo and starts the app.

.PARAMETER Test
Builds the executables only, then runs the tests and the demo in a real browser.

.PARAMETER Version
Three numbers, such as 1.2.3. The default is the version in the source.

.PARAMETER Certificate
Signs the executables and the MSI with a .pfx file, whose password is in TABWARDEN_CERTIFICATE_PASSWORD,
or on Windows with the certificate that has this thumbprint in your personal store.

.PARAMETER TimestampServer
The URL of an Authenticode timestamp server. Without one, signatures expire with the certificate.

.PARAMETER Output
The folder for the results, instead of dist.

.EXAMPLE
powershell -ExecutionPolicy Bypass -File build.ps1 -Run
#>
[CmdletBinding()]
param(
    [switch]$Run,
    [switch]$Test,
    [string]$Version,
    [string]$Certificate,
    [string]$TimestampServer,
    [string]$Output
)

Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue' # The progress bar slows downloads tenfold in 5.1.
$onWindows = $env:OS -eq 'Windows_NT'

# PowerShell does not stop by itself when a program fails.
function Invoke-Program([string]$Program, [string[]]$Arguments) {
    & $Program @Arguments
    if ($LASTEXITCODE -ne 0) { throw "$Program $Arguments failed with exit code $LASTEXITCODE." }
}

function Invoke-WithEnvironment([hashtable]$Variables, [scriptblock]$Action) {
    $before = @{}
    foreach ($name in $Variables.Keys) {
        $before[$name] = [Environment]::GetEnvironmentVariable($name)
        Set-Item "Env:$name" $Variables[$name]
    }
    try { & $Action }
    finally {
        foreach ($name in $before.Keys) {
            if ($before[$name]) { Set-Item "Env:$name" $before[$name] } else { Remove-Item "Env:$name" }
        }
    }
}

function Test-Program([string]$Name) {
    [bool](Get-Command $Name -CommandType Application -ErrorAction SilentlyContinue)
}

function Install-Program([string]$Name, [string]$Package) {
    if (Test-Program $Name) { return }
    if (-not (Test-Program winget)) { throw "$Name is missing, and so is winget. Put $Name on PATH and run this again." }
    Write-Host "Installing $Package"
    # winget also fails for a package that is installed already, so only the result counts.
    winget install --exact --id $Package --source winget --accept-package-agreements --accept-source-agreements
    $env:Path += ';' + [Environment]::GetEnvironmentVariable('Path', 'Machine') + ';' + [Environment]::GetEnvironmentVariable('Path', 'User')
    if (-not (Test-Program $Name)) { throw "$Name is still not on PATH. Install $Package, open a new terminal and run this again." }
}

function Install-Wix {
    if (Test-Program candle) { return }
    $folder = Join-Path $PSScriptRoot '.cache\wix'
    if (-not (Test-Path -LiteralPath "$folder\light.exe")) {
        Write-Host 'Downloading WiX 3.14.1'
        $zip = Join-Path ([IO.Path]::GetTempPath()) 'wix314-binaries.zip'
        [Net.ServicePointManager]::SecurityProtocol = [Net.ServicePointManager]::SecurityProtocol -bor [Net.SecurityProtocolType]::Tls12
        Invoke-WebRequest 'https://github.com/wixtoolset/wix3/releases/download/wix3141rtm/wix314-binaries.zip' -OutFile $zip -UseBasicParsing
        if ((Get-FileHash -LiteralPath $zip -Algorithm SHA256).Hash -ne '6ac824e1642d6f7277d0ed7ea09411a508f6116ba6fae0aa5f2c7daa2ff43d31') {
            throw "$zip does not have the expected checksum. Install WiX v3 yourself and put it on PATH."
        }
        Expand-Archive -LiteralPath $zip -DestinationPath $folder -Force
        Remove-Item -LiteralPath $zip
    }
    $env:Path += ";$folder"
}

function Invoke-Pack([string[]]$Arguments) { Invoke-Program go (@('run', './installer/pack') + $Arguments) }

function Add-Signature([string]$File) {
    if (-not $Certificate) { return }
    $password = [string]$env:TABWARDEN_CERTIFICATE_PASSWORD
    if (-not $onWindows) {
        $timestamp = @(if ($TimestampServer) { '-t', $TimestampServer })
        $password | osslsigncode sign -pkcs12 $Certificate -readpass /dev/stdin -h sha256 -n Tabwarden @timestamp -in $File -out "$File.signed"
        if ($LASTEXITCODE -ne 0) { throw "Cannot sign $File. Check the certificate and TABWARDEN_CERTIFICATE_PASSWORD." }
        Move-Item -LiteralPath "$File.signed" $File -Force
        return
    }
    $options = @{ LiteralPath = $File; HashAlgorithm = 'SHA256' }
    if ($TimestampServer) { $options.TimestampServer = $TimestampServer }
    $options.Certificate = if (Test-Path -LiteralPath $Certificate) {
        [Security.Cryptography.X509Certificates.X509Certificate2]::new($Certificate, $password)
    } else {
        Get-Item "Cert:\CurrentUser\My\$Certificate"
    }
    $signature = Set-AuthenticodeSignature @options
    if (-not $signature.SignerCertificate) { throw "Cannot sign ${File}: $($signature.StatusMessage)" }
}

function Build-Executables {
    Write-Host "Building Tabwarden $Version. The first build takes several minutes."
    $target = @{ GOOS = 'windows'; GOARCH = 'amd64'; CGO_ENABLED = '1'; CC = $compiler }
    $flags = "-s -w -X tabwarden/broker/model.Version=$Version"
    try {
        Invoke-Pack 'resources', $Version
        Invoke-WithEnvironment $target {
            Invoke-Program go 'build', '-trimpath', '-ldflags', $flags, '-o', $console, './app/tabwarden'
            Invoke-Program go 'build', '-trimpath', '-ldflags', "$flags -H windowsgui", '-o', $tray, './app/tabwarden-tray'
        }
    } finally {
        Remove-Item 'app/*/resources_windows_amd64.syso'
    }
    Add-Signature $console
    Add-Signature $tray
}

function Build-Packages {
    if ($onWindows) { Install-Wix }
    Get-ChildItem -LiteralPath $Output -File | Where-Object Name -Match '^Tabwarden-[\d.]+-.*\.(msi|zip)$' | Remove-Item
    Invoke-Pack 'packages', $Version, $Output
    Add-Signature (Join-Path $Output "Tabwarden-$Version-x64.msi")
    Invoke-Pack 'checksums', $Output
    Get-ChildItem -LiteralPath $Output -File | ForEach-Object { Write-Host ('{0,8:N1} MB  {1}' -f ($_.Length / 1MB), $_.FullName) }
}

function Invoke-Tests {
    Invoke-WithEnvironment @{ CGO_ENABLED = '1' } {
        Invoke-Program go (@('test', '-trimpath') + (Get-Content '.ci/windows-packages.txt'))
    }
    Invoke-Program $console 'demo'
}

if (($Run -or $Test) -and -not $onWindows) { throw 'On Linux, use make run, make test or make test-windows.' }
if (-not $Output) { $Output = Join-Path $PSScriptRoot 'dist' }
$Output = (New-Item -ItemType Directory -Force $Output).FullName.TrimEnd('\', '/')
if ($Certificate -and (Test-Path -LiteralPath $Certificate)) { $Certificate = Convert-Path -LiteralPath $Certificate }
$console = Join-Path $Output 'tabwarden.exe'
$tray = Join-Path $Output 'tabwarden-tray.exe'
$compiler = if ($onWindows) { 'gcc' } else { 'x86_64-w64-mingw32-gcc' }

Push-Location -LiteralPath $PSScriptRoot
try {
    Install-Program go 'GoLang.Go'
    Install-Program $compiler 'BrechtSanders.WinLibs.POSIX.UCRT'
    if (-not $Version) { $Version = Invoke-Pack 'version' }
    Build-Executables
    if ($Test) { Invoke-Tests }
    if ($Run) {
        Start-Process -FilePath $tray
        Invoke-Program $console 'demo'
        Write-Host 'Tabwarden is running in the tray. Connect an agent from its window.'
    }
    if (-not ($Run -or $Test)) { Build-Packages }
} finally {
    Pop-Location
}
