# A farm on loopback, for the tests that source this after common.bash. Its processes live until the test ends.
# shellcheck disable=SC2154 # common.bash sets `work` and `root`
# shellcheck source=tests/end_to_end/boards.bash
. "$root/tests/end_to_end/boards.bash"
port=$(free_port)
farm=nats://127.0.0.1:$port

# start NAME COMMAND...: in the background, with its messages in NAME.log.
start() {
  "${@:2}" >>"$work/$1.out" 2>>"$work/$1.log" &
  echo $! >"$work/$1.pid"
}
signal() { kill "-$2" "$(cat "$work/$1.pid")"; }
# ended NAME: waits for it, and gives its exit status.
ended() {
  local status=0
  wait "$(cat "$work/$1.pid")" 2>/dev/null || status=$?
  rm "$work/$1.pid"
  return $status
}
stop() { signal "$1" "$2" && { ended "$1" || true; }; }
logged() { grep -qsF -- "$2" "$work/$1.log"; }

# Before the scratch folder goes, a failure shows what each process said.
trap '[ $? = 0 ] || tail -n 15 "$work"/*.log >&2; end_stand_ins 2>/dev/null' EXIT

server_options=()
start_server() {
  start server "$root/scripts/start-farm-server" "$work/nats" "$port" "${server_options[@]}"
  await logged server 'Server is ready'
  : >"$work/server.log"
}
worker_is() { shakedown workers --farm "$farm" --json | jq -e ".workers[] | select(.name == \"$1\") | $2" >/dev/null; }
# start_worker NAME OPTION...
start_worker() {
  start "$1" shakedown worker --farm "$farm" --name "$1" --jobs 1 "${@:2}"
  await worker_is "$1" true
}
