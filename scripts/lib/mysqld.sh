# shellcheck shell=bash
# What scripts/mysql and scripts/mariadb share. Each defines `initialize`, which takes the server's
# options and makes its data folder.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"


# launch COMMAND...: fails unless the server comes up.
launch() {
  : >"$home/log"
  "$@" --port="$port" >"$home/log" 2>&1 </dev/null &
  server=$!
  while kill -0 "$server" 2>/dev/null; do
    if grep -q "ready for connections" "$home/log"; then return; fi
    sleep 0.1
  done
  server=
  return 1
}


# serve SCHEME PROGRAM OPTION...: prints the server's JDBC URL. Each line of standard input restarts
# the server with that line's options, and the end of the input deletes it.
serve() {
  home=$(mktemp -d "${TMPDIR:-/tmp}/starloom-$1-XXXXXX")
  server=
  trap 'kill_server; rm -rf "$home"' EXIT

  local password more
  password=$(random_password)
  cat >"$home/init.sql" <<SQL
set sql_log_bin = 0;
create user if not exists starloom@'127.0.0.1' identified by '$password';
grant all on *.* to starloom@'127.0.0.1' with grant option;
SQL
  local options=(--no-defaults --datadir="$home/data" --user="$(id -un)" --skip-name-resolve
    --innodb-flush-log-at-trx-commit=2 --sync-binlog=0)
  initialize "${options[@]}" >"$home/log" 2>&1 || did_not_start

  local command=("$2" "${options[@]}" --bind-address=127.0.0.1 --socket="$home/socket"
    --init-file="$home/init.sql" "${@:3}")
  until port=$(random_port) && launch "${command[@]}"; do
    grep -q "Address already in use" "$home/log" || did_not_start
  done
  while echo "jdbc:$1://127.0.0.1:$port/?user=starloom&password=$password" && read -ra more; do
    kill_server
    launch "${command[@]}" "${more[@]}" || did_not_start
  done
}
