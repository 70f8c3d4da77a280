# Sourced by the other scripts. They work from the project's root.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The commit that was last released.
RELEASE=1f33abf

BUILD_PACKAGES=(build-essential pkg-config libasound2-dev)
DRAW_PACKAGES=(libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)

# Installs those of the Debian packages named that are missing. Other systems are left alone.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local missing=() sudo=() package
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  echo "Installing system packages: ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Builds target/debug/mizzle and target/debug/examples/libmizzle.so just as `scripts/test` does, so that they are built once.
build_program() {
  cargo build --quiet --locked --features capi --bin mizzle --example mizzle
}

BENCH_FEATURES=capi,wgpu/noop

# Builds the benchmarks' C game, target/bench/host, and the library for it in target/bench/today.
build_bench_host() {
  local work=$PWD/target/bench sdl
  install_missing libsdl2-dev
  mkdir -p "$work/today"
  cargo rustc --locked --release --lib --crate-type cdylib --features "$BENCH_FEATURES"
  cp target/release/libmizzle.so "$work/today"
  # Bound lazily, so that it also runs on the release's library, which lacks the newer functions.
  read -ra sdl <<<"$(pkg-config --cflags --libs sdl2)"
  cc -O2 benches/host.c -Iinclude -L"$work/today" -lmizzle -lm "${sdl[@]}" -Wl,-z,lazy -o "$work/host"
}

# Makes std available for the target $1. Where rustup cannot supply it, it is built from source, and `std_flag` is set to
# what cargo then needs.
provide_std() {
  std_flag=
  if [ -z "${RUSTC_BOOTSTRAP:-}" ]; then
    if [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1" 2>/dev/null; then return; fi
  fi
  local toolchain=$PWD/target/toolchain sources=$PWD/target/rust-src
  if [ ! -d "$toolchain/lib/rustlib/src" ]; then
    micromamba create -y -q -c conda-forge -p "$sources" --no-deps "rust-src=$(rustc --version | cut -d' ' -f2)"
    mkdir -p "$toolchain" && cp -a "$(rustc --print sysroot)"/{bin,lib} "$toolchain"
    cp -a "$sources/lib/rustlib/src" "$toolchain/lib/rustlib"
  fi
  export PATH=$toolchain/bin:$PATH RUSTC_BOOTSTRAP=1
  std_flag=-Zbuild-std=std,panic_unwind
  [[ $1 == *-windows-gnu ]] || return 0
  local start
  mkdir -p "$toolchain/lib/rustlib/$1/lib"
  for start in rsbegin rsend; do
    rustc --target "$1" --emit=obj -C panic=abort -o "$toolchain/lib/rustlib/$1/lib/$start.o" \
      "$toolchain/lib/rustlib/src/rust/library/rtstartup/$start.rs"
  done
}

# Prints the licences of the crates that a build holds. The arguments choose its features and its target.
list_notices() (
  PATH=$PATH:$PWD/target/tools/bin
  command -v cargo-about >/dev/null || cargo install --quiet --locked --root target/tools --features cli cargo-about@0.9.3
  cargo fetch --quiet --locked
  cargo about generate --frozen --fail --config packaging/about.toml "$@" packaging/notices.hbs
)

# Writes the Lua and TOML blocks of the page $1 into the pack $2. A Lua block starts with its path.
extract_scripts() {
  mkdir -p "$2/effects/lib"
  awk -v pack="$2" '
    /^```/ && file { close(file); file = ""; next }
    /^```toml/ { file = pack "/effects/pack.toml"; printf "" >file; next }
    /^```lua/ { getline; file = pack "/" $2 }
    file { print >file }' "$1"
}

# Mesa complains on every start where there is no desktop session to set this.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
