; Stands in for Microsoft's installer of the web view in the tests. It leaves the same entry in the registry.
Unicode true
OutFile "${OUTPUT}"
SilentInstall silent

Section
  ReadEnvStr $0 WEBVIEW2_FAILS
  StrCmp $0 "" 0 +2
  WriteRegStr HKLM "Software\WOW6432Node\Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}" pv 1.0.0.0
SectionEnd
