# Stand-ins for boards, for the tests that source this after common.bash. Each lives until the test ends.
# shellcheck disable=SC2154 # common.bash sets `work`
end_stand_ins() {
  local file
  for file in "$work"/*.pid; do
    [ ! -s "$file" ] || kill -KILL "$(cat "$file")" 2>/dev/null || true
  done
  rm -rf "$work"
}
trap end_stand_ins EXIT

free_port() {
  local port
  while port=$((20000 + RANDOM % 10000)) && (: </dev/tcp/127.0.0.1/"$port") 2>/dev/null; do :; done
  echo "$port"
}
listens() { (: </dev/tcp/127.0.0.1/"$1") 2>/dev/null; }

# ssh_board NAME RUNNER [LINE]...: starts an sshd on loopback, and prints the device's table with those further lines.
ssh_board() {
  local name=$1 runner=$2 port
  shift 2
  port=$(free_port)
  [ -e "$work/key" ] || ssh-keygen -q -t ed25519 -N '' -f "$work/key"
  [ "$(id -u)" != 0 ] || mkdir -p /run/sshd
  /usr/sbin/sshd -f /dev/null -h "$work/key" -E "$work/$name.log" -o "ListenAddress=127.0.0.1:$port" -o StrictModes=no \
    -o "AuthorizedKeysFile=$work/key.pub" -o "PidFile=$work/$name.pid" -o PasswordAuthentication=no -o LogLevel=VERBOSE \
    -o "SetEnv=HOME=$work"
  await listens "$port"
  printf '%s\n' '[[device]]' "name = '$name'" "target = 'aarch64'" "runner = '$runner'" "folder = '$work'" \
    "ssh = '-F none -i $work/key -p $port -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no -o LogLevel=ERROR 127.0.0.1'" "$@"
}

# qemu_board NAME ARGUMENT...: starts a Cortex-M3 board that is halted, with a GDB stub at $work/NAME.gdb.
qemu_board() {
  local name=$1
  shift
  qemu-system-arm -M mps2-an385 -nodefaults -display none -S -gdb "unix:$work/$name.gdb,server,nowait" -daemonize \
    -pidfile "$work/$name.pid" "$@" 2>/dev/null
}
