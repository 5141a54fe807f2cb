@echo off
rem The tickwheel command of an installed desktop app: the app's own program, run as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Tickwheel.exe" "%~dp0..\app.asar\dist\main\cli.cjs" %*
