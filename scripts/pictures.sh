# Sourced by the scripts that render the docs' pictures. MIZZLE names a ready program; without it, cargo builds one.
source "$(dirname "${BASH_SOURCE[0]}")/packages.sh"

[ -n "${MIZZLE:-}" ] || install_missing "${BUILD_PACKAGES[@]}"
install_missing "${DRAW_PACKAGES[@]}" imagemagick
read -ra mizzle <<<"${MIZZLE:-cargo run --release --quiet --}"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
chosen=$*

# Whether the script's arguments name $1. With no arguments, everything is chosen.
is_chosen() {
  [[ -z $chosen || " $chosen " == *" $1 "* ]]
}

render() {
  "${mizzle[@]}" render "$@" </dev/null >/dev/null
}

# Saves the JPEG $1 of the effect or weather $2. The other arguments are options of `mizzle render`.
thumbnail() {
  local out=$1 size=640x360 shown=400x225
  [[ $* != *"--view tiles"* ]] || size=$shown # Shrinking would blur what is drawn in pixels.
  render "${@:2}" --size "$size" -o "$work/frame.png"
  mkdir -p "${out%/*}"
  convert "$work/frame.png" -resize "$shown" -strip -sampling-factor 1x1 -quality 85 "$out"
  echo "$out"
}
