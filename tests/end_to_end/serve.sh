#!/usr/bin/env bash
# What the page's server refuses, which files it keeps to, and how its reruns end.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"
# shellcheck source=tests/end_to_end/serve.bash
. "$root/tests/end_to_end/serve.bash"

exits 2 shakedown serve nowhere && says 'not a campaign folder'
mkdir old
sqlite3 old/campaign.db <"$fixtures/released/campaign-1.sql"
exits 2 shakedown serve old --listen 127.0.0.1:http && says 'a port from 0 to 65535'
echo short >token
exits 2 shakedown serve old --token-file token && says '16 to 1000'

# A token, on a campaign of the first format.
echo 0123456789abcdef >token
start_page guarded old --token-file token --host-name lab.example
answers 200 '' && says "default-src 'none'"
answers 401 api/findings
answers 401 'api/zip?id=1' -H 'Authorization: Bearer 0123456789abcdeF'
posted 401 stop
answers 200 api/findings -H 'Authorization: Bearer 0123456789abcdef' -H 'Host: lab.example:80'
json '.total == 1 and .rows[0].hits > 1 and .rows[0].state == "new"'
id=$(field '.rows[0].id')
address=${url#http://}
exits 2 shakedown serve old --listen "${address%/}" && says 'Address already in use'
exits 1 grep 0123456789abcdef "$work/guarded.log"
signal guarded TERM
ended guarded

# With no --token-file, each start generates its own token.
start_page first old
first_token=$token
stop first TERM
start_page second old
[[ $token =~ ^[0-9a-f]{64}$ ]]
answers 200 api/findings
for wrong_token in '' "$first_token"; do
  token=$wrong_token answers 401 api/findings
  token=$wrong_token posted 401 stop
done
token='' answers 401 api/findings -H 'Authorization: Bearer '
# It refuses another local user who has seen the link. Only root can change user.
if [ "$(id -u)" = 0 ]; then
  exits 0 setpriv --reuid 65534 curl --disable --silent --noproxy '*' --write-out '%{http_code}' \
    -H "Authorization: Bearer $token" "${url}api/findings"
  says 'admits only the user who started it'
fi

# SIGINT ends it although a client never completes its request.
address=${url#http://}
address=${address%/}
exec 3<>"/dev/tcp/${address/://}"
(while printf G; do sleep 0.1; done) >&3 2>/dev/null &
exec 3>&-
answers 200 api/status
signal second INT
timeout 6 tail --pid "$(cat "$work/second.pid")" --sleep-interval 0.1 -f /dev/null
ended second
await no_scratch_left

# Notes, states and pages.
start_page old old
posted 200 note "id=$id" before= "note=it's one"
posted 400 note "id=$id" before= note=two && says 'changed by someone else'
posted 400 note "id=$id" "before=it's one" "note=$(printf '%10001s' '')" && says '10000 bytes'
posted 400 state "id=$id" state=confirmd && says "'confirmed'"
answers 200 "api/findings?q=IT'S" && json '[.rows[].note] == ["it\u0027s one"]'
answers 200 api/overview && json '.open == 1 and [.configs[].findings] == [1]'
sqlite3 old/campaign.db "UPDATE findings SET fixed = 1; INSERT INTO findings SELECT value, 0, json FROM findings, generate_series(1, 60)"
answers 200 api/overview && json '.open == 60 and .fixed == 1 and [.configs[].findings] == [0]'
answers 200 'api/findings?page=1' && json ".total == 61 and (.rows | length) == 11 and .rows[-1].id == \"$id\""
stop old TERM

mkdir -p suite/concepts
echo 'int main(void) { return 0; }' | tee suite/a.c >suite/slow.c
echo 'int secret;' >secret.c
echo 'int main(void) { return 0; } /* secret */' >linked.c
printf 'int main(void) { return 0; } /* \377 */\n' >suite/latin.c
ln -s ../linked.c suite/linked.c
echo 'sources = ["../secret.c"]' >suite/a.toml
printf '%s\n' 'before = "[ ! -e {suite}/hold ] || { env >{suite}/environment; touch {suite}/held; sleep 600; }"' 'after = "rm -f {suite}/held"' >suite/slow.toml
exits 0 shakedown run suite --config gcc-12 --target host --out out
start_page page out --farm "$farm"

answers 403 api/status -H 'Host: elsewhere.example' && says '--host-name'
answers 403 '' -H 'Host: 127.0.0.1.elsewhere.example'
answers 403 api/stop --json '{}' -H 'Origin: http://localhost:1'
answers 403 api/stop --json '{}' -H 'Origin: null'
answers 200 api/stop --json '{}' -H "Origin: ${url%/}"
answers 415 api/stop --data '{}'
answers 411 api/stop --json '{}' -H 'Transfer-Encoding: chunked'
answers 405 api/stop -X DELETE
answers 404 api/stop
answers 404 ../out/campaign.db
head -c 5000000 /dev/zero >large
answers 413 api/note --json @large && says '4 MiB'
answers 400 api/note --json '[[' && says 'JSON object'
posted 400 state id=1 && says "lacks 'state'"
posted 400 state id=1 state=new && says 'no finding'
answers 400 'api/results?page=-1' && says 'whole number'
answers 400 'api/results?run=2' && says 'no run 2'
answers 400 'api/results?status=pased' && says "'passed'"
answers 200 "api/results?status=all&q=%27" && json '.rows == []'
answers 200 'api/results?status=all&q=_' && json '.rows == []'
answers 200 'api/results?status=all&q=LI' && json '[.rows[].test] == ["linked"]'
answers 200 api/workers && json '.trouble | contains("no NATS server answers")'

# Nothing outside the suite.
answers 200 'api/test?test=a' && json '[.files[] | select(.withheld != "") | .name, .text] == ["../secret.c", ""]'
version=$(field '.files[] | select(.name == "a.c").version')
answers 200 'api/test?test=linked' && json '.files[0] | .text == "" and (.editable | not)'
answers 200 'api/test?test=latin' && json '.files[0] | .text != "" and (.editable | not)'
answers 400 'api/test?suite=..&test=secret' && says 'no suite'
edit=(user=one text=changed "version=$version")
posted 400 file test=a name=../secret.c "${edit[@]}" && says 'outside the suite'
posted 400 file test=linked name=linked.c "${edit[@]}" && says 'outside the suite'
posted 400 file test=a name=slow.c "${edit[@]}" && says 'no file of the test'
ln -s ../made suite/a.c.part
cp suite/a.c a.kept
posted 200 file test=a name=a.c "${edit[@]}"
[ ! -e made ]
cp a.kept suite/a.c
posted 400 concept action=add view=../../made name=x
posted 400 concept action=add view=../made name=x
rmdir suite/concepts
ln -s .. suite/concepts
posted 400 concept action=add view=made name=x && says 'outside the suite'
rm suite/concepts
ln -s ../secret.c suite/.locks.json
posted 400 lock test=a user=one action=lock && says 'outside the suite'
rm suite/.locks.json
posted 400 rerun suite=.. && says 'no suite'
[ -z "$(find . -name 'made*')" ]
grep -q secret secret.c
grep -q secret linked.c

# One rerun at a time. It ends as by Ctrl-C, whether it is stopped or the server is killed.
stop page TERM
: >"$work/page.log"
start_page page out
has_ended() { answers 200 api/status && jq -e '.rerun.status != null' "$work/out" >/dev/null; }
posted 200 rerun 'test=--list; touch made'
await has_ended && json '.rerun.status == 2 and (.rerun.output | contains("there is no test"))'
touch suite/hold
posted 200 rerun test=slow
await test -e suite/held
exits 1 grep -F "$token" suite/environment
answers 200 api/status && json '.live and .rerun.status == null'
posted 400 rerun && says 'is running'
posted 200 stop
await has_ended && json '.rerun.status == 2'
[ ! -e suite/held ]
posted 200 rerun test=slow
await test -e suite/held
stop page KILL
await test ! -e suite/held
await no_scratch_left
