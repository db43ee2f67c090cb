# shellcheck shell=bash disable=SC2034
# Commands for the Windows tests. The program is in app/, and $HERE is the working directory as Windows names it.
B=$BUILD/windows
HERE=Z:${PWD//\//\\}
export WINEPREFIX=$B/wine WINEDEBUG=-all
mkdir -p app
cp "$B"/bin/{probe.exe,cublasx.dll} app

# Wine sometimes leaves a new prefix half made, and never mends it.
start_wine() {
    for _ in 1 2 3 4; do
        wine cmd /c exit >wine.log 2>&1 && return
        wineserver --kill
        wineserver --wait
        rm -rf "$WINEPREFIX"
    done
    cat wine.log
    return 1
}

# put FAKE FOLDER
put() { mkdir -p "$2" && cp "$B/fakes/$1"/*.dll "$2"; }

# Through a file, since Wine's helpers would hold a pipe open.
probe() {
    wine app/probe.exe "$@" >probe.log 2>&1
    tr -d '\r' <probe.log
}
