# shellcheck shell=bash
# The releases of tests/samples/releases.txt. Source it from the top of the checkout, after tools.sh.

releases() {
    awk '!/^#/ { print $1 }' tests/samples/releases.txt
}

# commit_of VERSION
commit_of() {
    local commit
    commit=$(awk -v version="$1" '$1 == version { print $2 }' tests/samples/releases.txt)
    git cat-file -e "$commit^{commit}" || die "this clone lacks release $1; run: git fetch --unshallow"
    echo "$commit"
}

# unpack VERSION FOLDER: writes the release's source there, unless it is there.
unpack() {
    local commit
    commit=$(commit_of "$1")
    [ -d "$2" ] || { mkdir "$2" && git archive "$commit" | tar -x -C "$2"; }
}
