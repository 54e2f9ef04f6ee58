; Installs Lexiscope for one user. installer.py defines the names in capitals that are not defined here.
!include "common.nsh"
!include "LogicLib.nsh"
!include "MUI2.nsh"
!include "WinVer.nsh"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Lexiscope"
!define CLASS "Lexiscope.Project" ; As in desktop/windows.py.

OutFile "${INSTALLER}"
VIAddVersionKey FileDescription "Lexiscope setup"
InstallDir "$LOCALAPPDATA\Programs\Lexiscope"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
BrandingText "Lexiscope ${VERSION}"
AllowSkipFiles off

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_DIRECTORYPAGE_TEXT_TOP "Lexiscope will be installed for you alone, in the folder below. \
    It needs no administrator and no network."
!define MUI_WELCOMEFINISHPAGE_BITMAP "finish.bmp"
!define MUI_FINISHPAGE_TEXT "Lexiscope is in the Start menu, and .lexi files now open with it."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Open
!define MUI_FINISHPAGE_RUN_TEXT "Open Lexiscope"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Lexiscope will be removed, with its settings and the vectors that it \
    downloaded. Your projects and texts stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

!macro Refuse reason
    MessageBox MB_ICONSTOP "${reason}" /SD IDOK
    SetErrorLevel 2
    Quit
!macroend

; Windows lets nobody write to the library of a running program.
!macro WaitUntilClosed
    ${DoWhile} ${FileExists} "$INSTDIR\runtime\${PYTHON_LIBRARY}"
        ClearErrors
        FileOpen $0 "$INSTDIR\runtime\${PYTHON_LIBRARY}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Lexiscope is open. Save your work and close it first." \
            /SD IDCANCEL IDRETRY +3
        SetErrorLevel 2
        Quit
    ${Loop}
!macroend

!macro AnnounceFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        !insertmacro Refuse "Lexiscope needs Windows 10 or later."
    ${EndIf}
FunctionEnd

Function Open
    SetOutPath "$DOCUMENTS"
    Exec '"$INSTDIR\Lexiscope.exe"'
FunctionEnd

Section
    StrLen $0 "$INSTDIR"
    ${If} $0 > ${LONGEST_FOLDER}
        !insertmacro Refuse "$INSTDIR lies too deep for Windows. Choose a path of at most ${LONGEST_FOLDER} characters."
    ${EndIf}
    ; The folder `runtime` is deleted whole, now and on uninstalling, so it must be nobody else's.
    ${If} ${FileExists} "$INSTDIR\runtime\*.*"
    ${AndIfNot} ${FileExists} "$INSTDIR\Uninstall Lexiscope.exe"
        !insertmacro Refuse "$INSTDIR already holds a folder called runtime. Choose an empty folder."
    ${EndIf}
    !insertmacro WaitUntilClosed

    ; The way out comes first, in case the disk fills up halfway.
    SetOutPath "$INSTDIR"
    ClearErrors
    WriteUninstaller "$INSTDIR\Uninstall Lexiscope.exe"
    ${If} ${Errors}
        !insertmacro Refuse "$INSTDIR cannot be written to. Choose a folder of your own."
    ${EndIf}
    WriteRegStr HKCU "${ENTRY}" DisplayName "Lexiscope"
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\Lexiscope.exe"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall Lexiscope.exe"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\Uninstall Lexiscope.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1

    File "/oname=Lexiscope.exe" "${LAUNCHER}"
    RMDir /r "$INSTDIR\runtime"
    SetOutPath "$INSTDIR\runtime"
    File /r "${RUNTIME}/*"
    SetOutPath "$INSTDIR\bin"
    FileOpen $0 "$INSTDIR\bin\lexiscope.cmd" w
    FileWrite $0 '@"%~dp0..\runtime\python.exe" -I -m lexiscope %*$\r$\n'
    FileClose $0

    ; The app makes its own Start menu entry and file type, which also shows that it starts.
    DetailPrint "Adding Lexiscope to the Start menu"
    ClearErrors
    ExecWait '"$INSTDIR\runtime\pythonw.exe" -I -m lexiscope shortcut' $0
    ${If} ${Errors}
    ${OrIf} $0 != 0
        !insertmacro Refuse "Lexiscope was copied to $INSTDIR, but could not be started there. \
            This computer may allow programs only in certain folders: ask whoever looks after it."
    ${EndIf}
    !insertmacro AnnounceFileTypes
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed
    RMDir /r "$INSTDIR\runtime"
    Delete "$INSTDIR\bin\lexiscope.cmd"
    Delete "$INSTDIR\Lexiscope.exe"
    Delete "$INSTDIR\Uninstall Lexiscope.exe"
    Delete "$SMPROGRAMS\Lexiscope.lnk"
    RMDir /r "$LOCALAPPDATA\lexiscope\Cache"
    RMDir /r "$LOCALAPPDATA\lexiscope\Logs"
    ; These go only if they are empty: projects, and unsaved work that can be recovered, stay.
    RMDir "$INSTDIR\bin"
    RMDir "$INSTDIR"
    RMDir "$LOCALAPPDATA\lexiscope\recovery"
    RMDir "$LOCALAPPDATA\lexiscope"

    ReadRegStr $0 HKCU "Software\Classes\.lexi" ""
    ${If} $0 == "${CLASS}"
        DeleteRegKey HKCU "Software\Classes\.lexi"
    ${EndIf}
    DeleteRegKey HKCU "Software\Classes\${CLASS}"
    DeleteRegKey HKCU "Software\lexiscope"
    DeleteRegKey HKCU "${ENTRY}"
    !insertmacro AnnounceFileTypes
SectionEnd
