# shellcheck shell=bash
# What the other scripts share. Each need_* function finds a tool, else installs it, else stops and
# says what to install. Source this with `root` set to the checkout.

readonly wasm=wasm32-unknown-unknown
readonly oldest_rust=1.95
readonly conda_rust=1.96.0
readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/askback

# The tests and the docs name this folder.
export CARGO_TARGET_DIR=${root:?}/target
# Tools that were installed here come last, so that the user's own win.
PATH=$PATH:$cache/tools/bin

have() { command -v "$1" >/dev/null; }

fail() {
  echo "askback: $*" >&2
  exit 2
}

# conda_install FOLDER PACKAGE...
conda_install() {
  local folder=$1 verb=create tool
  shift
  [[ -d $folder/conda-meta ]] && verb=install
  for tool in micromamba mamba conda; do
    if have "$tool"; then
      echo "Installing $* from conda-forge into $folder" >&2
      "$tool" "$verb" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
      return
    fi
  done
  return 1
}

# apt_install PACKAGE...: only as root, or where sudo asks for no password.
apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes)
  have apt-get || return 1
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || return 1
    apt=(sudo -n "${apt[@]}")
  fi
  echo "Installing $* with apt-get" >&2
  # One unreachable source fails the update, though the others are read.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install --no-install-recommends "$@" >&2
}

rust_is_recent() {
  local version
  version=$(rustc --version 2>/dev/null | cut -d' ' -f2)
  [[ $version && $(printf '%s\n' "$oldest_rust" "$version" | sort -V | head -n 1) == "$oldest_rust" ]]
}

rust_is_ready() {
  have cargo && rust_is_recent && [[ -d $(rustc --print target-libdir --target "$wasm") ]]
}

use_cached_rust() {
  [[ -x $cache/rust/bin/cargo ]] && PATH=$cache/rust/bin:$PATH && rust_is_ready
}

need_rust() {
  rust_is_ready || use_cached_rust ||
    { rust_is_recent && have rustup && rustup target add "$wasm" >&2 && rust_is_ready; } ||
    { conda_install "$cache/rust" "rust=$conda_rust" "rust-std-$wasm=$conda_rust" && use_cached_rust; } ||
    fail "install Rust $oldest_rust or later (https://rustup.rs), then run \`rustup target add $wasm\`."
  [[ $OSTYPE != linux* ]] || have cc || apt_install gcc libc6-dev ||
    fail "install a C compiler, such as gcc."
}

node_is_ready() { have node && (($(node --print 'parseInt(process.versions.node)') >= 24)); }

use_cached_node() { PATH=$cache/tools/bin:$PATH && node_is_ready; }

need_node() {
  node_is_ready || use_cached_node || { conda_install "$cache/tools" nodejs=24 && use_cached_node; } ||
    fail "install Node.js 24 or later (https://nodejs.org)."
}

# need_node_modules [FOLDER]
need_node_modules() {
  local folder=$root/${1:-.}
  need_node
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] ||
    (cd "$folder" && npm ci --ignore-scripts --no-audit --no-fund >&2)
}

# need_tool COMMAND CONDA_PACKAGE
need_tool() {
  have "$1" || conda_install "$cache/tools" "$2" || fail "install $2, which provides \`$1\`."
}

# need_debian COMMAND DEBIAN_PACKAGE
need_debian() {
  have "$1" || apt_install "$2" || fail "install $2, which provides \`$1\`."
}

# The browsers, the native dialog, and a display to show them on.
need_desktop() {
  local missing=()
  have chromium || have chromium-browser || have google-chrome || missing+=(chromium)
  have firefox || have firefox-esr || missing+=(firefox-esr)
  have zenity || missing+=(zenity)
  have Xvfb || missing+=(xvfb)
  have xdotool || missing+=(xdotool)
  have xclip || missing+=(xclip)
  have openbox || missing+=(openbox)
  have dunst || missing+=(dunst)
  have notify-send || missing+=(libnotify-bin)
  have dbus-daemon || missing+=(dbus)
  [[ $(fc-list :lang=zh 2>/dev/null) ]] || missing+=(fontconfig fonts-noto-cjk)
  ((${#missing[@]} == 0)) || apt_install "${missing[@]}" ||
    fail "install these packages, as Debian names them: sudo apt-get install ${missing[*]}"
}

# Makes target/release/askback. With --workspace and --examples, cargo picks the features
# that `cargo test --workspace` does, so that no dependency is compiled twice.
build() {
  (cd "$root" && cargo build --release --locked --workspace --bin askback --examples)
}

sha256() { if have shasum; then shasum --algorithm 256 "$@"; else sha256sum "$@"; fi; }
