# Sourced by the checks: strict mode, a scratch folder and a few helpers.
set -euo pipefail

: "${NIRVANA:?must name the command under test; run this through .ci/run}"
cache=${XDG_CACHE_HOME:-$HOME/.cache}
peers=${PEERS:-$cache/nirvana-peers}
corpus=../shared/corpus
example=$PWD/crates/nirvana/shaders/lit.frag.spv
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# need COMMAND[:DEBIAN-PACKAGE]... installs those that are missing. A path may stand for a command.
need() {
    local tool missing=()
    for tool; do
        command -v "${tool%:*}" > /dev/null || [[ $tool = /* && -e ${tool%:*} ]] || missing+=("${tool#*:}")
    done
    [ ${#missing[@]} != 0 ] || return 0
    local apt=(apt-get -qq)
    [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
    { "${apt[@]}" update && "${apt[@]}" install -y "${missing[@]}" > /dev/null; } || fail "cannot install ${missing[*]}"
}

need_pocl() {
    need /etc/OpenCL/vendors/pocl.icd:pocl-opencl-icd "/usr/lib/$(uname -m)-linux-gnu/libOpenCL.so.1:ocl-icd-libopencl1"
}

# Points $WASM_TOOLCHAIN at conda-forge's Rust, unless the installed one can build for wasm32.
use_wasm_toolchain() {
    local target=wasm32-unknown-unknown version=1.94.0
    [ ! -d "$(rustc --print target-libdir --target $target)" ] || return 0
    export WASM_TOOLCHAIN=$cache/nirvana-wasm-rust
    [ -x "$WASM_TOOLCHAIN/bin/rustc" ] ||
        micromamba create -q -y -p "$WASM_TOOLCHAIN" -c conda-forge rust=$version rust-std-$target=$version
}
