#!/usr/bin/env bash
# Notices by mail, webhook and command.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

# shellcheck source=tests/end_to_end/boards.bash
. "$root/tests/end_to_end/boards.bash"
export no_proxy=127.0.0.1
smtp=$(free_port)
/usr/bin/python3 -m aiosmtpd -n -l "127.0.0.1:$smtp" -c aiosmtpd.handlers.Mailbox mail &
echo $! >"$work/smtp.pid"
await listens "$smtp"
web=$(free_port)
/usr/bin/python3 "$fixtures/webhook.py" "$web" posts 2>/dev/null &
echo $! >"$work/web.pid"
await listens "$web"

cat >c.toml <<END
configs = ["$fixtures/faulty-cc -O0"]
seed = 1
cases = 200
[notices]
smtp = "smtp://127.0.0.1:$smtp"
from = "fuzz@example.org"
to = ["team@example.org"]
webhook = "http://127.0.0.1:$web/hook"
command = "cat >>piped"
END
FAULT=wrong exits 1 shakedown fuzz c.toml
[ "$(jq -r .event posts | xargs)" = 'finding ended' ]
cmp posts piped
mail=$(grep -l '^Subject: .shakedown. new finding' mail/new/*)
sed -n '/application\/zip/,/^--/p' "$mail" | sed '1,/^\r*$/d; $d' | base64 -di >got.zip
unzip -q got.zip -d got
FAULT=wrong exits 1 got/*/repro.sh

# The limit holds back all but the end, which counts what was held back.
rm piped
echo 'per_hour = 0' >>c.toml
FAULT=wrong exits 1 shakedown fuzz c.toml --out limited
jq -se 'length == 1 and (.[0].details | contains("hourly limit: 1"))' piped

# A redirect is not a delivery.
sed 's|/hook|/moved|' c.toml >moved.toml
exits 0 shakedown fuzz moved.toml --cases 1 --out moved
says 'cannot send a notice by webhook: HTTP status 302'

# A compiler that takes too long, a board that is gone, and a server that is gone too.
rm piped
kill "$(cat "$work/web.pid")" && rm "$work/web.pid"
sed -i 's/^per_hour.*/stall = "0.5s"/' c.toml
printf '#!/bin/sh\ngrep -qs c1_ batch.c && sleep 2\nexec gcc-12 "$@"\n' >slow-cc
chmod +x slow-cc
exits 0 shakedown fuzz c.toml --config ./slow-cc --cases 5 --out slow
says 'cannot send a notice by webhook'
jq -se 'map(.event) | index("stalled")' piped
printf 'locks = "."\n[[device]]\nname = "gone"\ntarget = "host"\nssh = "-F none -p %s 127.0.0.1"\n' "$web" >boards.toml
exits 2 shakedown fuzz c.toml --devices boards.toml --out gone
jq -se 'map(.text) | any(contains("gone is in quarantine")) and any(contains("has failed"))' piped
