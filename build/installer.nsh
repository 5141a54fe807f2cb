; Provides the tickwheel command through a folder that is on every user's PATH already, so PATH is never rewritten.
!include WordFunc.nsh
!define TICKWHEEL_COMMAND "$LOCALAPPDATA\Microsoft\WindowsApps\tickwheel.cmd"

!macro customInstall
  ; By variable, because cmd.exe would misread a user name with accents.
  ${WordReplace} "$INSTDIR" "$LOCALAPPDATA" "%LOCALAPPDATA%" "+" $1
  FileOpen $0 "${TICKWHEEL_COMMAND}" w
  FileWrite $0 '@"$1\resources\bin\tickwheel.cmd" %*$\r$\n'
  FileClose $0
!macroend

!macro customUnInstall
  Delete "${TICKWHEEL_COMMAND}"
  ${ifNot} ${isUpdated}
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "${APP_ID}"
  ${endIf}
!macroend
