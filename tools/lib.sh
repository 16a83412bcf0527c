# shellcheck shell=bash disable=SC2034
# What the scripts in this folder share. Source it.

ROOT=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/bicho-hunt

# Absolute, so that it names the same folder from anywhere.
CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$ROOT/target}
[[ $CARGO_TARGET_DIR == /* ]] || CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR
export CARGO_TARGET_DIR

# Debian's and Ubuntu's packages.
BUILD_PACKAGES=(build-essential pkg-config libasound2-dev libudev-dev)
WINDOW_PACKAGES=(libvulkan1 mesa-vulkan-drivers libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)
TEST_PACKAGES=(ffmpeg xvfb xauth xdotool openbox iproute2 libegl1 libgl1-mesa-dri libgles2)
# Names and chat may be in Chinese, which the embedded fonts do not cover.
FONT_PACKAGE=fonts-wqy-microhei
PLAY_PACKAGES=("${BUILD_PACKAGES[@]}" "${WINDOW_PACKAGES[@]}")
[[ -n $(fc-list :lang=zh 2>/dev/null) ]] || PLAY_PACKAGES+=("$FONT_PACKAGE")

say() { printf '==> %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

need_cargo() {
    has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    has cargo || die "cargo is missing: install Rust with rustup, then run this again"
}

# Installs those of the packages that are missing, saying so first. On a system without apt it does nothing.
need_packages() {
    { has dpkg-query && has apt-get; } || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) =~ [ih]i ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    say "Installing system packages: ${missing[*]}"
    if ((EUID != 0)); then
        has sudo || die "sudo is missing. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    # One source that fails to update need not be the one that has these.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
        die "could not install: ${missing[*]}"
}

# Runs a command after showing it.
step() {
    say "$*"
    "$@"
}
