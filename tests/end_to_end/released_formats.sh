#!/usr/bin/env bash
# What a released shakedown stored opens whole, and its campaign goes on.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

PATH=$fixtures:$PATH
export FAULT=wrong
mkdir old
sqlite3 old/campaign.db <"$fixtures/released/campaign-1.sql"
exits 1 shakedown findings old --json
json '.checks == 200 and (.findings | length) == 1 and .findings[0].hits > 1'
id=$(field '.findings[0].id')
exits 1 shakedown fuzz --config 'faulty-cc -O0' --guide --cases 300 --out old --json
json ".checks == 300 and [.findings[].id] == [\"$id\"]"
exits 1 "old/findings/$id/repro.sh"
exits 0 shakedown fuzz --config 'faulty-cc -O0' --known "$fixtures/released/known-1.json" --seed 2 --cases 200 --json
json '[.findings[].known] == [true]'

mkdir two suite
sqlite3 two/campaign.db <"$fixtures/released/campaign-2.sql"
exits 1 shakedown findings two --json
id=$(field '.findings[0].id')
echo 'int main(void) { return 0; }' >suite/test.c
exits 0 shakedown run suite --config 'faulty-cc -O0' --out two
exits 1 shakedown fuzz --config 'faulty-cc -O0' --guide --cases 202 --out two --json
json ".cases == 202 and [.findings[].id] == [\"$id\"]"
[ "$(sqlite3 two/campaign.db "SELECT id || kind FROM headings")" = "${id}wrong-code" ]
exits 0 shakedown bench --history --out two
says sort

mkdir three
sqlite3 three/campaign.db <"$fixtures/released/campaign-3.sql"
exits 0 shakedown results three --json
json '.passed == 1'
exits 1 shakedown findings three --json
id=$(field '.findings[0].id')
exits 1 shakedown fuzz --config 'faulty-cc -O0' --cases 300 --out three --json
json ".cases == 300 and [.findings[].id] == [\"$id\"]"

cp "$fixtures/released/locks-1.json" suite/.locks.json
exits 0 shakedown lock suite
says first
says second

# Stored JSON keys come from member names, so a rename must not change what is written.
list_keys() { jq -r 'keys | join(" ")'; }
[ "$(sqlite3 three/campaign.db 'SELECT json FROM findings LIMIT 1' | list_keys)" = \
  "$(jq '.findings[0]' "$fixtures/released/known-1.json" | list_keys)" ]
[ "$(sqlite3 two/campaign.db 'SELECT json FROM runs LIMIT 1' | list_keys)" = \
  "$(sqlite3 three/campaign.db 'SELECT json FROM runs LIMIT 1' | list_keys)" ]
