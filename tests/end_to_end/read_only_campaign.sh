#!/usr/bin/env bash
# A campaign that its reader may not write is readable, and gets no new file.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

# shellcheck source=tests/end_to_end/serve.bash
. "$root/tests/end_to_end/serve.bash"

# Root ignores permissions, so it reads as another user. The build directory may be closed to that user.
reader=("$work/shakedown")
cp "$(command -v shakedown)" "$work/shakedown"
[ "$(id -u)" != 0 ] || reader=(setpriv --reuid=65534 --regid=65534 --clear-groups "${reader[@]}")
mkdir output
token=0123456789abcdef0123456789abcdef
echo "$token" >token
chmod a+r token
chmod a+rx "$work" .
chmod a+rwx output "$TMPDIR"

# create_campaign DIRECTORY FORMAT
create_campaign() {
  mkdir "$1"
  sqlite3 "$1/campaign.db" ".read '$fixtures/released/campaign-$2.sql'" 'PRAGMA journal_mode = WAL' >/dev/null
}
create_campaign 'clean?%' 3
create_campaign writable-directory 3
create_campaign old-format 1
# A copy taken while a transaction is only in the WAL, as after kill -9.
create_campaign source 3
sqlite3 source/campaign.db "UPDATE settings SET value = '4242' WHERE key = 'seed'" '.system cp -r source wal'
cp -r wal wal-without-shm
rm wal-without-shm/campaign.db-shm

for campaign in 'clean?%' writable-directory old-format wal wal-without-shm; do
  chmod -R a=rX "$campaign"
  [ "$campaign" != writable-directory ] || chmod a+w "$campaign"
  checksums=$(cksum "$campaign"/*)
  exits 1 "${reader[@]}" findings "$campaign" --json
  [[ $campaign != wal* ]] || json '.seed == 4242'
  id=$(field '.findings[0].id')
  exits 0 "${reader[@]}" repro "$campaign" "$id" --zip output/repro.zip
  if [ "$campaign" != old-format ]; then
    exits 0 "${reader[@]}" results "$campaign" --json
    json '.passed == 1'
  fi
  start server "${reader[@]}" serve "$campaign" --listen 127.0.0.1:0 --token-file token
  await logged server 'serving '
  url=$(grep -o 'http://[^/]*/' "$work/server.log")
  answers 200 "api/finding?id=$id" --header "Authorization: Bearer $token"
  json ".id == \"$id\""
  stop server TERM
  rm "$work/server.log"
  [ "$(cksum "$campaign"/*)" = "$checksums" ]
  chmod -R u+w "$campaign"
done
