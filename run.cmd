@echo off
rem run        make the film        run ARGS   why-sigmoid ARGS        run test   run the tests
setlocal
set "here=%~dp0."
if not defined UV_PROJECT_ENVIRONMENT set "UV_PROJECT_ENVIRONMENT=%~dp0.venv"
set "scripts=%UV_PROJECT_ENVIRONMENT%\Scripts"
set "subcommand=%~1"

set "PATH=%PATH%;%~dp0.uv\bin"
uv --version >nul 2>&1
if not errorlevel 1 goto select_extras
echo Installing uv into "%~dp0.uv" 1>&2
py -m pip install --quiet --target "%~dp0.uv" uv >nul 2>&1
if errorlevel 1 python -m pip install --quiet --target "%~dp0.uv" uv 1>&2
if not errorlevel 1 goto select_extras
echo Install uv with "winget install astral-sh.uv", and then run this again in a new window. 1>&2
exit /b 1

:select_extras
set "extras=--no-dev"
set "has_file_argument="
:parse_argument
if "%~1"=="" goto sync
if "%~1"=="--voice" set "extras=--no-dev --extra voice"
if exist "%~1" set "has_file_argument=1"
shift
goto parse_argument

:sync
if "%subcommand%"=="test" set "extras=--all-extras"
rem With bytecode compilation, every sync would open every installed module.
set sync=uv sync --project "%here%" --frozen --inexact --no-compile-bytecode --quiet %extras%
if not exist "%scripts%" echo Setting up "%UV_PROJECT_ENVIRONMENT%", which takes a minute or two 1>&2
%sync%
if errorlevel 1 exit /b 1
if "%subcommand%"=="test" goto test
if "%subcommand%"=="edit" goto install_editor_extras

rem R and Parquet tables need the formats extra. Python is started only if an argument is a file.
if not defined has_file_argument goto run
"%scripts%\python.exe" -P -c "import sys; from analysis.tables.extra import is_extra_needed; sys.exit(not is_extra_needed(sys.argv[1:]))" %*
if errorlevel 1 goto run
echo Installing the packages that read R and Parquet files 1>&2
%sync% --extra formats
if errorlevel 1 exit /b 1
goto run

:install_editor_extras
rem The editor accepts any table and offers a voice. It still starts if an extra fails to install.
if not exist "%scripts%\..\Lib\site-packages\piper" echo Installing the packages for the voice and for R and Parquet files 1>&2
%sync% --extra formats
%sync% --extra voice

:run
set "default_subcommand="
if not defined subcommand set "default_subcommand=render"
"%scripts%\why-sigmoid.exe" %default_subcommand% %*
exit /b %errorlevel%

:test
rem SHIFT does not change the full argument list, so Python drops the first argument.
cd /d "%here%"
"%scripts%\python.exe" -P -c "import sys, pytest; sys.exit(pytest.main(['-n', 'auto', *sys.argv[2:]]))" %*
exit /b %errorlevel%
