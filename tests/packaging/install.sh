#!/usr/bin/env bash
# install.sh tarball|clone [VARIABLE=VALUE]...: installs the last commit as a user would, removes the
# build tree, and runs the examples against what is left.
source tests/packaging/common.sh
source_tree=$PWD
origin=$1
shift
unset MAKEFLAGS MAKELEVEL
prefix=$scratch/prefix
tree=$scratch/tree

if [ "$origin" = tarball ]; then
    quietly make dist BUILD="$scratch/dist"
    mkdir "$tree"
    tar -xf "$scratch"/dist/cimbal-*.tar.gz -C "$tree" --strip-components=1
else
    git clone -q "file://$source_tree" "$tree"
fi
build() { quietly make -s -C "$tree" BUILD=build PREFIX="$prefix" "$@"; }

# Headers that refuse to compile stand in for a machine without the program's dependencies.
mkdir -p "$scratch/absent/json-c"
for header in json.h json-c/json.h sqlite3.h mpi.h check.h; do
    echo '#error the library must build without this header' >"$scratch/absent/$header"
done
build "$@" install-library CPPFLAGS="-I$scratch/absent" DESTDIR="$scratch/library"
[ ! -e "$tree/build/cimbal" ] || fail "install-library built the program"
libraries=$(ldd "$scratch/library$prefix/lib/libcimbal.so")
! grep -E 'json|sqlite|mpi' <<<"$libraries" || fail "the library links the program's dependencies"

build "$@" install DESTDIR="$scratch/staged"
[ ! -e "$prefix" ] || fail "install wrote outside DESTDIR"
mv "$scratch/staged$prefix" "$prefix"
[ -z "$(find "$scratch/staged" ! -type d)" ] || fail "install wrote outside PREFIX"

mkdir -p "$scratch/removed$scratch"
cp -a "$prefix" "$scratch/removed$prefix"
build uninstall DESTDIR="$scratch/removed"
left=$(find "$scratch/removed" ! -type d)
[ -z "$left" ] || fail "uninstall left $left"

mv "$tree/examples" "$scratch"
rm -rf "$tree"
ln -s "$source_tree/tests" "$scratch/tests"
cd "$scratch"
use_prefix "$prefix"
expect "$(pkg-config --modversion cimbal)" cimbal --version
tests/packaging/examples.sh "$prefix" shared
tests/packaging/examples.sh "$prefix" static
echo "install from a $origin with $*: ok"
