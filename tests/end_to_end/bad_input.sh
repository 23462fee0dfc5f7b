#!/usr/bin/env bash
# A mistake stops a command before it starts, with exit status 2 and its cause.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

refuses() {
  local message=$1
  shift
  exits 2 shakedown "$@"
  says "$message"
}
refuses "'gcc-99' is not installed" fuzz --config 'gcc-99 -O2'
refuses 'unrecognized command-line option' fuzz --config 'gcc-12 -fno-such-flag'
refuses 'cannot be tested' fuzz --config 'gcc-12 -Wl,--no-such-flag'
refuses 'this CPU lacks' fuzz --config 'gcc-12 -mxop -mavx512er'
refuses "did you mean 'aarch64'" fuzz --target arch64
refuses "did you mean 'csmith'" fuzz --generator smith
refuses 'not a duration' fuzz --time soon
refuses 'not a whole number' fuzz --cases -1
refuses "did you mean 'reduce'" reduse
refuses "did you mean '--cpu-time'" fuzz --cpu=1h
refuses 'a config goes in quotes' fuzz --config gcc-12 -O2
refuses 'is a folder, not a campaign file' fuzz .
printf 'seed = 1\nconfig = ["gcc-12"]\n' >c.toml
refuses "c.toml:2: unknown key 'config'; did you mean 'configs'?" fuzz c.toml
dotted=$(printf 'a.%.0s' {1..100000})a
for line in "$dotted = 1" "[$dotted]" "[[$dotted]]" "x = { y = '''it's'''', $dotted = 1 }" "$(printf '"=" . %.0s' {1..100000})a = 1"; do
  printf '# "\n%s\n' "$line" >c.toml
  refuses 'c.toml:2: a dotted key may have at most 16 parts' fuzz c.toml
done
printf 'x = ["\\"%s", """\n%s"""] # %s\n' "$dotted" "$dotted" "$dotted" >c.toml
refuses "unknown key 'x'" fuzz c.toml
sed 's/^runner.*/runner = "no-such-qemu"/' "$root/targets/data/aarch64.toml" >mine.toml
refuses 'needs no-such-qemu' fuzz --target mine.toml
sed '/unnamed_bit/d' "$root/targets/data/aarch64.toml" >mine.toml
refuses 'is_not_laid_out_as_the_data_model_says' fuzz --target mine.toml
[ ! -e shakedown-out ]

refuses 'not a campaign folder' findings .
refuses 'cannot read none.c' check none.c
echo 'int main(void) { return }' >broken.c
refuses 'it does not compile' reduce broken.c --bad gcc-12
iconv -t UTF-16 broken.c >wide.c
refuses 'UTF-16' check wide.c
refuses 'is the input itself' reduce broken.c --bad gcc-12 -o ./broken.c

exits 0 shakedown doctor
says riscv64
