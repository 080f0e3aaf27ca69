# Signs a file with the certificate in the user's store that UMC_WINDOWS_THUMBPRINT names.
param([Parameter(Mandatory)] [string] $File)
$ErrorActionPreference = 'Stop'

# NSIS hands over the uninstaller under a temporary name, and PowerShell goes by the extension.
$copy = "$File.signing.exe"
Copy-Item -LiteralPath $File $copy
try {
    $certificate = Get-Item "Cert:\CurrentUser\My\$env:UMC_WINDOWS_THUMBPRINT"
    $result = Set-AuthenticodeSignature -LiteralPath $copy -Certificate $certificate `
        -HashAlgorithm SHA256 -TimestampServer http://timestamp.digicert.com
    if (-not $result.SignerCertificate) { throw "$File wasn't signed: $($result.StatusMessage)" }
    Copy-Item -LiteralPath $copy $File -Force
} finally {
    Remove-Item -LiteralPath $copy
}
