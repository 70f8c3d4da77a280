# Sourced by the scripts that run Godot.
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

GODOT_UNPACKED=$PWD/target/godot-runtime

# Sets `godot` to a Godot 4, and `godot_template` to the export template beside it, if there is one. Fails without a Godot.
find_godot() {
  for godot in "${GODOT:-}" "$(command -v godot || true)" "$GODOT_UNPACKED/godot"; do
    [[ -n $godot && $("$godot" --version 2>/dev/null) == 4.* ]] || continue
    godot_template=${GODOT_TEMPLATE:-$(dirname "$godot")/root/usr/bin/godot-template-release}
    return 0
  done
  return 1
}

# Only Debian's testing suite has Godot 4. It needs that suite's C library and Mesa, so they are all unpacked into a
# folder, and the system is left alone.
unpack_godot() {
  install_missing patchelf
  local home=$GODOT_UNPACKED root=$GODOT_UNPACKED/root mirror package program
  local libraries=$root/usr/lib/x86_64-linux-gnu
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$home/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$home/lists" -o "Dir::State::Status=$home/status" -o "Dir::Cache=$home/cache"
    -o Debug::NoLocking=1 -o APT::Sandbox::User=root)
  echo "Unpacking Godot into $home" >&2
  mkdir -p "$home"/{lists/partial,cache/archives/partial} && touch "$home/status"
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -v security | sed -n 1p)
  echo "deb $mirror forky main" >"$home/sources.list"
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends godot godot-template-release mesa-vulkan-drivers \
    libgl1-mesa-dri libgl1 libglx-mesa0 libegl1
  for package in "$home"/cache/archives/*.deb; do dpkg -x "$package" "$root"; done
  rm -r "$home"/{lists,cache}
  for program in "$root"/usr/bin/godot{,-template-release}; do
    patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" "$program"
    patchelf --force-rpath --set-rpath "$libraries:$libraries/pulseaudio" "$program"
  done
  # A library with a search path of its own would not use the program's.
  patchelf --remove-rpath "$libraries"/{libpulse*.so.0,libLLVM.so.*}
  cat >"$home/with-drivers" <<SH
#!/bin/sh
VK_DRIVER_FILES="$root/usr/share/vulkan/icd.d/lvp_icd.json" LIBGL_DRIVERS_PATH="$libraries/dri" exec "\$@"
SH
  printf '#!/bin/sh\nexec "%s" "%s" "$@"\n' "$home/with-drivers" "$root/usr/bin/godot" >"$home/godot"
  chmod +x "$home"/{with-drivers,godot}
}

provide_godot() {
  find_godot && return
  command -v apt-get >/dev/null || { echo "Put Godot 4.6 on PATH, or name it in GODOT." >&2 && exit 1; }
  unpack_godot
  find_godot
}
