#!/usr/bin/env bash
# Boards behind sshd: a campaign survives a dead, a frozen and a lying board, and a program that takes boards down.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"
# shellcheck source=tests/end_to_end/boards.bash
. "$root/tests/end_to_end/boards.bash"

# A board's CPU. It does as the file NAME.state says.
cat >"$work/cpu" <<END
#!/bin/sh
name=\$1 && shift
echo "\$name" >>"$work/runs"
mkdir "$work/\$name.busy" || touch "$work/overlapped"
trap 'rmdir "$work/\$name.busy"' EXIT
hang_up() { up=\$\$; while [ "\$(cat /proc/\$up/comm)" != sshd ]; do up=\$(cut -d' ' -f4 /proc/\$up/stat); done; kill -\$1 \$up; }
case \$(cat "$work/\$name.state" 2>/dev/null) in
lying) qemu-aarch64 "\$@" | sed 's/7: ok/7: wrong on input 0/; s/^[0-9]/7&/' ;;
dead) kill "\$(cat "$work/\$name.pid")"; hang_up KILL ;;
frozen) kill -STOP "\$(cat "$work/\$name.pid")"; hang_up STOP; echo \$up >"$work/stopped-\$up.pid" ;;
fragile) qemu-aarch64 "\$@" || { status=\$?; [ \$status != 139 ] || hang_up KILL; exit \$status; } ;;
*) qemu-aarch64 "\$@" ;;
esac
END
chmod +x "$work/cpu"
{
  printf 'locks = "%s"\nprobe_interval = "2s"\n' "$work"
  for name in one two three; do
    ssh_board "$name" "$work/cpu $name" "timeout = '1s'" "slowdown = 1" "tags = ['$name']" "reset = 'echo $name >>resets'"
  done
} >boards.toml
export REAL_CC=aarch64-linux-gnu-gcc FAULT=wrong
campaign=(shakedown fuzz --devices boards.toml --config "$fixtures/faulty-cc -O0" --seed 1 --cases 600 --json)
result='[.checks, .not_run, [.findings[] | .signature, .hits]]'

# Two processes share the boards, and never one at once. Each keeps one connection to a board.
shakedown fuzz --devices boards.toml --config 'gcc -O0' --seed 2 --cases 400 --out other >/dev/null 2>&1 &
exits 1 "${campaign[@]}" --out calm
wait $!
calm=$(jq -c "$result" "$work/out")
json '.checks == 600 and (.findings | length) == 1'
[ ! -e "$work/overlapped" ]
[ ! -e resets ]
[ "$(grep -c 'Accepted publickey' "$work/one.log")" -le 2 ]
exits 1 "$(field '.findings[0].repro')/repro.sh"

# The second board's word stands against a liar's, which comes back once it is cured.
echo lying >"$work/one.state"
printf 'int main(void) { __builtin_printf("%%d\\n", 42); }\n' >t.c
exits 0 shakedown check t.c --devices boards.toml --config 'gcc -O0' --config 'gcc -O1' --config 'gcc -O2'
exits 2 shakedown check t.c --devices boards.toml --device-tag four
says 'is tagged four'

for name in one two three; do echo fragile >"$work/$name.state"; done
FAULT=run-crash exits 1 shakedown fuzz --devices boards.toml --config "$fixtures/faulty-cc -O0" --seed 1 --cases 60 --out fatal --json
json '.checks == 60 and [.findings[].kind] == ["run-crash"]'
grep -q two resets
if grep quarantine "$work/err"; then fail 'a fatal program drained the pool'; fi

rm "$work"/*.state
: >"$work/runs"
enough_runs() { [ "$(wc -l <"$work/runs")" -ge 5 ]; }
said() { grep -qs "$1" "$work/err"; }
(
  await enough_runs
  echo dead >"$work/one.state" && echo frozen >"$work/two.state" && echo lying >"$work/three.state"
  await said 'three is in quarantine'
  rm "$work/three.state"
) &
exits 1 "${campaign[@]}" --out stormy
wait $!
[ "$(jq -c "$result" "$work/out")" = "$calm" ] || fail "not as the calm campaign: $calm"
says 'one is in quarantine'
says 'two is in quarantine'
says 'three is well again'
