# Fails unless Microsoft signed a file. The installers carry it, and run it as an administrator.
param([Parameter(Mandatory)] [string] $File)
$ErrorActionPreference = 'Stop'

$signature = Get-AuthenticodeSignature -LiteralPath $File
$isMicrosofts = $signature.SignerCertificate.Subject -clike 'CN=Microsoft Corporation, O=Microsoft Corporation, *'
if ($signature.Status -ne 'Valid' -or -not $isMicrosofts) {
    throw "$File has no valid signature of Microsoft's: $($signature.StatusMessage)"
}
