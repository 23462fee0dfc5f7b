#!/usr/bin/env bash
# Makes a campaign with every kind of result, and has tests/web/page_test.js click through its page.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"
# shellcheck source=tests/end_to_end/serve.bash
. "$root/tests/end_to_end/serve.bash"

[ -d "$root/tests/web/node_modules" ] || fail "Playwright is missing; run 'npm ci --prefix tests/web'"
PATH=$fixtures:$PATH
mkdir -p suite/sums
for name in sums/add sums/carry breaks; do echo 'int main(void) { return 0; }' >"suite/$name.c"; done
echo 'int main(void) { return 1; }' >suite/heals.c
echo 'timeout = "5s"' >suite/sums/add.toml
printf '#error <img src=x onerror=alert(1)>\r\nint main(void) { return 0; }\r\n' >'suite/<b>odd & name.c'
exits 1 shakedown run suite --config gcc-12 --target host --no-reduce --out out
echo 'int main(void) { return 0; }' >suite/heals.c
echo 'int main(void) { return 3; }' >suite/breaks.c
exits 1 shakedown run suite --config gcc-12 --target host --no-reduce --out out
for flags in -O2 -O0; do
  shakedown bench --base 'gcc-12 -O2' --new "gcc-12 $flags" --workload sha256 --metric size --label "at $flags" --out out >/dev/null 2>&1 || true
done
ssh_board bench-board qemu-aarch64 "tags = ['bench']" >own.toml
ssh_board farm-board qemu-aarch64 "tags = ['rack']" >farm.toml
for file in own.toml farm.toml; do sed -i "1i locks = '$work'" $file; done
exits 0 shakedown run suite/heals.c --config gcc --devices own.toml --out boards
FAULT=wrong exits 1 shakedown fuzz --config 'faulty-cc -O0' --target host --seed 1 --cases 100 --out out

# A run with a config of its own, and a finding relabelled as a mismatch.
cp -r out edges
exits 1 shakedown run suite/breaks.c --config 'gcc-12 -O1' --target host --no-reduce --out edges
sqlite3 edges/campaign.db "UPDATE findings SET json = json_set(json, '$.kind', 'mismatch', '$.failure', 'wrong-code')"
start_page edges edges
export EDGES_LINK=$link

# shellcheck disable=SC2119 # it needs no options
start_server
start_worker one --compiler gcc-12 --target host --target aarch64 --devices farm.toml
echo 'a-token-with-%41-in-it' >token
start_page boards boards --farm "$farm" --token-file token
boards_url=$url
start_page page out
LINK=$link PAGE=$url BOARDS_PAGE=$boards_url FARM=$farm node "$root/tests/web/page_test.js"
