# shellcheck shell=bash
# The toolkits that the kit is tried with, beside the machine's own. It needs $root and $build.
: "${root:?}"
# shellcheck source=cmake/setup.sh
source "$root/cmake/setup.sh"

# Not in the checkout, whose path may have a space.
toolkits=${XDG_CACHE_HOME:-$HOME/.cache}/histeq/toolkits

# Installs `oldest` or `newest` into $toolkits, unless it is there.
fetch_toolkit() {
  local prefix=$toolkits/$1 parts=(cuda-nvcc cuda-cudart-dev cuda-cccl binutils)
  [[ ! -f $prefix/fetched ]] || return 0
  mkdir -p "$build"
  if [[ $1 == oldest ]]; then
    install_with_conda "$prefix" cuda-version=12.0 gxx=11 "${parts[@]}"
    # NVTX is headers alone, and fits any toolkit.
    install_with_conda "$prefix" --no-deps cuda-nvtx-dev=12.4
  else
    install_with_conda "$prefix" 'cuda-nvcc>=13.2' gxx cuda-nvtx-dev "${parts[@]}"
  fi
  touch "$prefix/fetched"
}
