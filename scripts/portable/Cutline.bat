@echo off
rem Windows splits the name of a dropped file at an ampersand, so launcher.py is given the command line as it was.
setlocal EnableDelayedExpansion
set "CUTLINE_CALL=!CMDCMDLINE!"
set "CUTLINE_OWN_WINDOW=yes"
if "!CUTLINE_CALL:%~nx0=!"=="!CUTLINE_CALL!" set "CUTLINE_OWN_WINDOW="
setlocal DisableDelayedExpansion
if defined CUTLINE_OWN_WINDOW title Cutline
if not exist "%~dp0python\python.exe" goto zipped
"%~dp0python\python.exe" -I "%~dp0python\launcher.py" %*
set "CUTLINE_STATUS=%errorlevel%"
goto end

:zipped
echo Cutline needs the rest of its folder. Right-click the zip file, choose Extract All, and open Cutline there.
set "CUTLINE_STATUS=2"

:end
if not defined CUTLINE_OWN_WINDOW exit /b %CUTLINE_STATUS%
if not "%CUTLINE_STATUS%"=="0" pause
rem Leave outright, or Windows would run the rest of a split name as a command.
exit %CUTLINE_STATUS%
