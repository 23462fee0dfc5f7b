#!/usr/bin/env bash
# A known fault does not hide another in the same pass.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

cat >campaign.toml <<END
configs = ["$fixtures/two-faults-cc -O1"]
cases = 200
notices = { command = "cat >>notices.jsonl", events = ["finding"] }
END
fuzz=(shakedown fuzz campaign.toml --json)
exits 1 "${fuzz[@]}" --seed 1 --out first
json '(.findings | length) == 1'
exits 1 shakedown findings first --save known.json

rm notices.jsonl
exits 0 "${fuzz[@]}" --seed 2 --out unchanged --known known.json
json '[.findings[].known] == [true]'
[ ! -e notices.jsonl ]

B=1 exits 1 "${fuzz[@]}" --seed 2 --out both --known known.json
json '[.findings[] | [.known, (.signature | contains("mul_ov"))]] | sort == [[false, true], [true, false]]'
exits 0 jq -se 'length == 1 and (.[0].text | contains("mul_ov"))' notices.jsonl
exits 1 shakedown findings both --save known.json
exits 0 jq -e '(.findings | length) == 2' known.json

# Two crashes with no crash site have the same signature, and are still two findings.
cat >crashing-cc <<'END'
#!/bin/sh
case " $* " in *" -E "*) exec gcc-12 "$@" ;; esac
for word; do
  case $word in *.c) grep -qsE "__builtin_($BUILTINS)" "$word" && kill -SEGV $$ ;; esac
done
exec gcc-12 "$@"
END
chmod +x crashing-cc
fuzz=(shakedown fuzz --config './crashing-cc -O0' --seed 2 --cases 100 --json)
BUILTINS=clz exits 1 "${fuzz[@]}" --out one-crash
exits 1 shakedown findings one-crash --save crashes.json
BUILTINS='clz|mul_overflow' exits 1 "${fuzz[@]}" --out two-crashes --known crashes.json
json '([.findings[].known] | sort) == [false, true] and .findings[0].id != .findings[1].id'
