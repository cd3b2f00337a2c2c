# shellcheck shell=bash
# Sourced by the scripts that run a server.

fail() {
  echo "scripts/${0##*/}: $1" >&2
  exit 1
}

random_port() {
  echo $((20000 + RANDOM % 12000))
}

listens() {
  (exec 3<>"/dev/tcp/127.0.0.1/$1") 2>/dev/null
}

# These two are for a script that has its server's process id in $server, and its folder in $home.
kill_server() {
  if [[ -n $server ]]; then kill -KILL "$server" && wait "$server" || true; fi 2>/dev/null
  server=
}

did_not_start() {
  fail "The server did not start: $(tail -n 5 "${home:?}/log")"
}

random_password() {
  od -An -N16 -tx1 /dev/urandom | tr -d ' \n'
}

# conda_create FOLDER ARGUMENT...: installs packages from conda-forge.
conda_create() {
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "Installing it needs micromamba, mamba or conda."
  "$conda" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}" >&2
}
