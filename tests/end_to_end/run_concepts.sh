#!/usr/bin/env bash
# Concepts, locks and edits, and the mistakes that a suite can have.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

mkdir -p s/loops s/concepts
for name in shift add loops/for loops/while; do echo 'int main(void) { return 0; }' >"s/$name.c"; done
printf '%s\r\n' '# By clause.' '[[concept]]' 'name = "C" # all of it' '' '[[concept]]' 'name = "loops"  # kept' 'tests = ["loops"]' >s/concepts/main.toml
listed() { shakedown run s --list "$@" | tr '\n' ' '; }
exits 0 shakedown concepts s add 'shifts "<<"' C
exits 0 shakedown concepts s attach 'shifts "<<"' shift loops/for
exits 0 shakedown concepts s link C loops
[ "$(listed --concept C)" = 'loops/for loops/while shift ' ]
[ "$(grep -c '# By clause\.\|# all of it\|^name = "loops"  # kept' s/concepts/main.toml)" = 3 ]
exits 2 shakedown concepts s link loops C
says 'cycle: C -> loops -> C'
exits 0 shakedown concepts s copy C other
exits 0 shakedown concepts s remove loops
[ "$(listed --concept C --view main)" = 'loops/for shift ' ]
exits 0 shakedown concepts s --view other
says '    loops (2 tests)'
exits 2 shakedown run s --concept lops
says "did you mean 'loops'"

printf '[notices]\ncommand = "cat >>%s"\n' "$work/notices" >s/suite.toml
exits 0 shakedown lock s --concept loops --user first
EDITOR='sed -i s/0/1/' exits 2 shakedown edit s loops/for --user second
says 'locked by first'
grep -q 'second wants to edit' "$work/notices"
EDITOR='sed -i s/0/2/' exits 0 shakedown edit s loops/for --user first
says 'second asked for' && grep -q 2 s/loops/for.c
exits 2 shakedown lock s --release --test loops --user second
exits 0 shakedown lock s --release --user first
[ ! -e s/.locks.json ]
# shellcheck disable=SC2016 # for that script
echo 'echo // theirs >>s/add.c; sed -i s/0/3/ "$1"' >racing
EDITOR='sh racing' exits 2 shakedown edit s add
says 'changed by someone else'
grep -q theirs s/add.c
grep -q 3 s/.*.add.c

refused() {
  printf '%b\n' "$2" >"s/$1"
  exits 2 shakedown run s --config gcc-12
  says "$3"
  rm "s/$1"
}
refused add.toml '\nexits = 1' "add.toml:2: unknown key 'exits'; did you mean 'exit'"
refused add.toml 'sources = ["gone.c"]' "add.toml:1: there is no file 'gone.c'"
refused gone.toml 'exit = 1' "gone.toml:1: the test 'gone' has no source"
refused add.toml 'id = "shift"' "the id 'shift' is already that of"
refused add.toml 'requires = "add"' 'add.toml:1: the prerequisites form a cycle: add -> add'
refused add.toml 'follows = "shif"' "add.toml:1: there is no test 'shif'"
refused add.toml 'like = "add"' 'add.toml:1: tests take from each other in a cycle'
refused add.toml 'rejects = "("' "add.toml:1: '(' is not a regular expression"
refused add.toml 'input = [{name = "a", range = [1, 999]}, {name = "b", range = [1, 999]}]' 'more than 100000 inputs'
refused concepts/x.toml '[[concept]]\nname = "a"\nconcepts = ["a"]' 'x.toml:3: the concepts form a cycle'
