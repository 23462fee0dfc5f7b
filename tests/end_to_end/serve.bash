# Servers of the page, for the tests that source this after common.bash. Each lives until the test ends.
# shellcheck disable=SC2154 # common.bash sets `work` and `root`
# shellcheck source=tests/end_to_end/farm.bash
. "$root/tests/end_to_end/farm.bash"

# start_page NAME DIR OPTION...: sets `link` to what it prints, and `url` and `token` to the parts of that.
start_page() {
  start "$1" shakedown serve "${@:2}" --listen 127.0.0.1:0
  await logged "$1" 'serving '
  link=$(grep -o 'http://.*' "$work/$1.log")
  url=${link%%#*}
  token=${link#"$url"}
  token=${token#'#token='}
}

# answers STATUS PATH CURL-OPTION...: sends `token`, unless it is empty. `says` and `json` then read the body.
answers() {
  local status
  status=$(curl ${token:+-H "Authorization: Bearer $token"} --silent --noproxy '*' --path-as-is --output "$work/out" --dump-header "$work/err" --write-out '%{http_code}' "${@:3}" "$url$2")
  [ "$status" = "$1" ] || fail "status $status, not $1: ${*:2}"
}
# posted STATUS CALL NAME=VALUE...
posted() {
  answers "$1" "api/$2" --json "$(jq -n '$ARGS.positional | map(capture("(?<key>[^=]*)=(?<value>.*)"; "p")) | from_entries' --args "${@:3}")"
}
