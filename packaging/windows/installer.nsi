; The Windows installers. `cargo xtask package` defines:
;   VERSION, OUTPUT, ICON
;   FILES      a script that defines the macros InstallFiles and RemoveFiles
;   WEBVIEW2   Microsoft's offline installer of the web view
;   MACHINE    for all users, in Program Files; without it, for this user and with no administrator
;   SIGN       a command that signs the file named after it, if there is a certificate
;   COMPRESS   "off" in the tests, to save their time
;
; No plug-in is used, since AppLocker's rules for libraries would stop one in the temporary folder.

Unicode true
ManifestDPIAware true
XPStyle on
SetCompressor lzma
!define /IfNDef COMPRESS auto
SetCompress ${COMPRESS}
!include LogicLib.nsh
!include "${FILES}"

!define NAME "UMC Vault"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\${NAME}"
!define WEBVIEW2_ENTRY "Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}"

; Exit statuses. NSIS itself has 1 for a cancelled set-up, and 2 for one that couldn't write a file.
!define IN_USE 3
!define NO_WEBVIEW2 4

!ifdef MACHINE
  RequestExecutionLevel admin
  !define FOLDER_AT_FIRST "$PROGRAMFILES64\${NAME}"
  !define CONTEXT all
!else
  RequestExecutionLevel user
  !define FOLDER_AT_FIRST "$LOCALAPPDATA\${NAME}"
  !define CONTEXT current
!endif

!ifdef SIGN
  !finalize '${SIGN} "%1"' = 0
  !uninstfinalize '${SIGN} "%1"' = 0
!endif

Name "${NAME}"
OutFile "${OUTPUT}"
Icon "${ICON}"
UninstallIcon "${ICON}"
BrandingText "${NAME} ${VERSION}"
AllowSkipFiles off
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME} set-up"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "Apache-2.0"
UninstallText "This removes the programs. Your vaults stay where they are."

Page directory
Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

!macro Stop STATUS WHY
  MessageBox MB_OK|MB_ICONSTOP "${WHY}" /SD IDOK
  SetErrorLevel ${STATUS}
  Quit
!macroend

; A running program can't be opened for writing. It is never ended from here, since it may hold unsaved work.
!macro StopIfInUse FOLDER PROGRAM
  ${If} ${FileExists} "${FOLDER}\${PROGRAM}"
    ClearErrors
    FileOpen $0 "${FOLDER}\${PROGRAM}" a
    ${If} ${Errors}
      !insertmacro Stop ${IN_USE} "${NAME} is in use. Close it, and any program that it is shared with, then try again."
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

!macro Begin
  SetShellVarContext ${CONTEXT}
  SetRegView 64
!macroend

; Sets $0 to the web view's version, or to nothing.
Function FindWebView2
  ReadRegStr $0 HKLM "Software\WOW6432Node\${WEBVIEW2_ENTRY}" pv
  !ifndef MACHINE
    ${If} $0 == ""
    ${OrIf} $0 == "0.0.0.0"
      ReadRegStr $0 HKCU "Software\${WEBVIEW2_ENTRY}" pv
    ${EndIf}
  !endif
  ${If} $0 == "0.0.0.0"
    StrCpy $0 ""
  ${EndIf}
FunctionEnd

Function .onInit
  !insertmacro Begin
  ; Unless /D names a folder, an upgrade stays where the older version is.
  ${If} $INSTDIR == ""
    ReadRegStr $INSTDIR SHCTX "${ENTRY}" InstallLocation
  ${EndIf}
  ${If} $INSTDIR == ""
    StrCpy $INSTDIR "${FOLDER_AT_FIRST}"
  ${EndIf}
FunctionEnd

Function un.onInit
  !insertmacro Begin
FunctionEnd

Section
  ReadRegStr $1 SHCTX "${ENTRY}" InstallLocation
  !insertmacro StopIfInUse $INSTDIR umc-desktop.exe
  !insertmacro StopIfInUse $INSTDIR umc.exe

  Call FindWebView2
  ${If} $0 == ""
    InitPluginsDir
    ; It is compressed already.
    SetCompress off
    File "/oname=$PLUGINSDIR\webview2.exe" "${WEBVIEW2}"
    SetCompress ${COMPRESS}
    ExecWait '"$PLUGINSDIR\webview2.exe" /silent /install'
    Call FindWebView2
    ${If} $0 == ""
      !insertmacro Stop ${NO_WEBVIEW2} "Microsoft's WebView2 runtime couldn't be installed. Have it installed, then try again."
    ${EndIf}
  ${EndIf}

  ; The engine would load a library that an older version left behind.
  ${If} $1 != ""
  ${AndIf} ${FileExists} "$1\uninstall.exe"
    ExecWait '"$1\uninstall.exe" /S _?=$1' $0
    ${If} $0 == ${IN_USE}
      !insertmacro Stop ${IN_USE} "The older ${NAME} is in use. Close it, then try again."
    ${EndIf}
    Delete "$1\uninstall.exe"
    RMDir $1
  ${EndIf}

  !insertmacro InstallFiles
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\umc-desktop.exe"
  WriteRegStr SHCTX "${ENTRY}" DisplayName "${NAME}"
  WriteRegStr SHCTX "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${ENTRY}" DisplayIcon "$INSTDIR\umc-desktop.exe"
  WriteRegStr SHCTX "${ENTRY}" Publisher "${NAME}"
  WriteRegStr SHCTX "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr SHCTX "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr SHCTX "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD SHCTX "${ENTRY}" NoModify 1
  WriteRegDWORD SHCTX "${ENTRY}" NoRepair 1
SectionEnd

; Only what was installed goes, so a model that was put beside the programs stays.
Section Uninstall
  !insertmacro StopIfInUse $INSTDIR umc-desktop.exe
  !insertmacro StopIfInUse $INSTDIR umc.exe
  !insertmacro RemoveFiles
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegKey SHCTX "${ENTRY}"
SectionEnd
