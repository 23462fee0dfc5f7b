#!/usr/bin/env bash
# Findings keep every byte, survive concurrent saves, and write no file outside their directory.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

export FAULT=wrong
config="$fixtures/faulty-cc -O0"
mkdir suite
cat >suite/bytes.cpp <<END
//--- $work/escaped.h
//--- ../../../escaped.h
//--- second.cpp
int main() { __builtin_printf("%d\\xff", __builtin_clz(1)); return __builtin_clz(1) != 31; }
END
exits 1 shakedown run suite --config "$config" --out campaign --json
json '[.findings[].kind] == ["mismatch"]'
[ -z "$(find "$work" -name escaped.h -o -name second.cpp)" ]

# A source and an expected output that are not UTF-8.
cat >suite/latin1.c <<END
/* shakedown: keep */
int main(void) { __builtin_printf("%d caf$(printf '\351')\\n", __builtin_clz(1)); return __builtin_clz(1) != 31; }
/* shakedown: end */
END
exits 1 shakedown run suite --test latin1 --config "$config" --out latin1 --json
id=$(field '.findings[0].id')
LC_ALL=C grep -q "caf$(printf '\351')" "latin1/findings/$id/repro.c"
exits 0 shakedown repro latin1 "$id" --zip latin1.zip
unzip -q latin1.zip
diff -r "$id" "latin1/findings/$id"
exits 1 shakedown findings latin1 --save latin1.json
FAULT='' exits 0 shakedown fuzz --config "$config" --cases 1 --known latin1.json --out fixed --json
json '(.known_but_fixed | length) == 1'

# create_campaign DIRECTORY SQL: a released campaign, changed by SQL.
create_campaign() {
  mkdir "$1"
  sqlite3 "$1/campaign.db" <"$fixtures/released/campaign-3.sql"
  sqlite3 "$1/campaign.db" "$2"
}

pids=()
for index in $(seq 12); do
  create_campaign "save-$index" "UPDATE findings SET json = json_set(json, '\$.id', 'id$index', '\$.kind', 'compiler-crash', '\$.cause', 'in function$index')"
done
for index in $(seq 12); do
  shakedown findings "save-$index" --save shared.json >/dev/null 2>&1 &
  pids+=($!)
done
for pid in "${pids[@]}"; do
  exits 1 wait "$pid"
done
exits 0 jq -e '(.findings | length) == 12' shared.json
[ "$(echo shared.json*)" = shared.json ]

create_campaign traversal "UPDATE findings SET json = json_set(json, '\$.files.\"../../../escaped.h\"', 'text')"
exits 0 shakedown repro traversal "$(sqlite3 traversal/campaign.db 'SELECT id FROM findings')"
[ -z "$(find "$work" -name escaped.h)" ]
jq '.findings[0].files["../escaped.h"] = "text"' latin1.json | jq 'del(.findings[0].cbor)' >traversal.json
exits 2 shakedown fuzz --config "$config" --cases 1 --known traversal.json --out rejected

# A hit whose triage throws stays waiting. The campaign goes on, and so does the triage of later hits.
exits 0 shakedown fuzz --config "$config" --seed 1 --cases 1 --out throwing
sqlite3 throwing/campaign.db "INSERT INTO hits (case_number, generator, config, verdict, detail, source, run_seconds, extra_flags, position)
  VALUES (0, 'abi', '$config', 'wrong-code', '', '', 1, '', 1)"
exits 1 shakedown fuzz --config "$config" --cases 100 --out throwing --json
json '.cases == 100 and .waiting == 1 and (.findings | length) == 1'
