# shellcheck shell=bash
# What the install scripts share. Source it from the project's root.

tools=$PWD/.tools

has() { command -v "$1" >/dev/null; }

debian() {
  has apt-get || { echo "install these yourself, then run this again: $*" >&2; exit 1; }
  echo "installing $* with apt-get"
  local root=()
  [ "$(id -u)" = 0 ] || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# conda NAME SPEC puts a conda-forge package into .tools/NAME.
conda() {
  has micromamba || { echo "install $2 yourself, or micromamba, then run this again" >&2; exit 1; }
  echo "installing $2 in .tools/$1"
  micromamba create -y -q -p "$tools/$1" -c conda-forge "$2" >/dev/null
}
