# Sourced by the other scripts. They work from the project's root.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The commit that was last released.
RELEASE=cac30b4

BUILD_PACKAGES=(build-essential pkg-config)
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

# Mesa complains on every start where there is no desktop session to set this.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
