#!/usr/bin/env bash
# Exploring finds a fault that needs two flags together, and names just those.
# shellcheck source=tests/end_to_end/common.bash
. "$(dirname "$0")/common.bash"

cat >pair-cc <<END
#!/bin/sh
case " \$* " in *-fno-ident*-fno-plt*) export FAULT=wrong ;; esac
exec "$fixtures/faulty-cc" "\$@"
END
chmod +x pair-cc
cat >flags.toml <<'END'
[[axis]]
choices = ["-fno-ident", "-fno-such-flag"]
[[axis]]
choices = ["-g", "-funsigned-char"]
[[axis]]
choices = ["-fno-plt"]
END
exits 1 shakedown fuzz --config './pair-cc -O0' --flag-space flags.toml --seed 1 --cases 1800 --json
says 'without -fno-such-flag, -funsigned-char'
json '[.findings[] | [.flags, .standard_flags]] == [[["-fno-ident", "-fno-plt"], false]]'

printf '[[exclude]]\ntogether = ["-fno-ident", "-fno-plt"]\n' >>flags.toml
exits 0 shakedown fuzz --config './pair-cc -O0' --flag-space flags.toml --explore all --seed 1 --cases 600 --out excluded
says '6 bundles cover its flags'

exits 0 shakedown fuzz --config 'gcc-12 -O1' --explore random --seed 1 --cases 20 --out built-in
