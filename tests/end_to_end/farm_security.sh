#!/usr/bin/env bash
# A farm behind a token, a file of credentials, or TLS and a password, whose workers share one board.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"
# shellcheck source=tests/end_to_end/farm.bash
. "$root/tests/end_to_end/farm.bash"

# By default, only a client that can read the user's token file gets in.
start_server
exits 0 shakedown workers --farm "$farm"
XDG_CONFIG_HOME=$work/other-user exits 2 shakedown workers --farm "$farm"
says 'Authorization Violation'
[ "$(stat -c %a "$XDG_CONFIG_HOME/shakedown/farm-token" "$work/nats/authorization.conf" | sort -u)" = 600 ]
stop server TERM

server_options=(--auth t0ken)
start_server
NATS_TOKEN=t0ken exits 0 shakedown workers --farm "$farm"
exits 0 shakedown workers --farm "nats://t0ken@127.0.0.1:$port"
NATS_TOKEN=wrong exits 2 shakedown workers --farm "$farm"
says 'Authorization Violation'
stop server TERM

python3 "$fixtures/nats_accounts.py" stranger.conf stranger.creds
python3 "$fixtures/nats_accounts.py" accounts.conf lab.creds
server_options=(--config accounts.conf)
start_server
NATS_CREDS=lab.creds exits 0 shakedown workers --farm "$farm"
NATS_CREDS=stranger.creds exits 2 shakedown workers --farm "$farm"
says 'Authorization Violation'
NATS_CREDS=missing.creds exits 2 shakedown workers --farm "$farm"
says 'NATS_CREDS names missing.creds, which is no file'
stop server TERM

for name in localhost other; do
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj "/CN=$name" -addext "subjectAltName=DNS:$name" \
    -keyout $name.key -out $name.pem 2>/dev/null
done
export NATS_USER=lab NATS_PASSWORD=secret
farm=tls://localhost:$port
server_options=(--tls --tlscert other.pem --tlskey other.key)
start_server
NATS_CA=other.pem exits 2 shakedown workers --farm "$farm"
stop server TERM

server_options=(--user lab --pass secret --tlsverify --tlscert localhost.pem --tlskey localhost.key --tlscacert other.pem)
start_server
export NATS_CA=$PWD/localhost.pem NATS_CERT=$PWD/other.pem NATS_KEY=$PWD/other.key
exits 0 shakedown workers --farm "$farm"
NATS_CA=other.pem exits 2 shakedown workers --farm "$farm"
NATS_CERT='' exits 2 shakedown workers --farm "$farm"
NATS_PASSWORD=wrong exits 2 shakedown worker --farm "$farm"
says 'Authorization Violation'

# Each worker has a folder of locks of its own, as on two machines. The board notes any two runs that overlap.
cat >board <<EOF
#!/bin/sh
mkdir '$work/in-use' || : >'$work/overlap'
sleep 0.1
qemu-aarch64 "\$@"
status=\$?
rmdir '$work/in-use'
exit \$status
EOF
chmod +x board && cp board "$work/board"
ssh_board shared "$work/board" "tags = ['fast']" >board.toml
for name in one two; do
  mkdir $name
  printf "locks = '%s'\n" "$PWD/$name" | cat - board.toml >$name.toml
  start_worker $name --compiler gcc --devices $name.toml
done
mkdir suite
echo 'emulator = false' >suite/suite.toml
for number in $(seq 24); do echo 'int main(void) { return 0; }' >"suite/$number.c"; done
NATS_USER='' exits 0 shakedown run suite --farm "tls://lab:secret@localhost:$port" --config gcc --target aarch64 --device-tag fast --json
json '.passed == 24'
[ ! -e "$work/overlap" ]
await worker_is one '.done > 0' && await worker_is two '.done > 0'
grep -rq secret shakedown-out && fail 'the password is stored'
exits 0 shakedown workers --farm "$farm" --take-out shared
says 'board shared (aarch64): taken out'
