# shellcheck shell=bash
# The launcher's set-up. It needs $root and $build, and its entry points are `prepare` and
# `provide`.
: "${root:?}" "${build:?}"

apt_default=(g++ cmake ninja-build libarchive-dev libbenchmark-dev libcli11-dev libfmt-dev
  libhwy-dev libjpeg-dev liblcms2-dev libpng-dev libstb-dev libtbb-dev libtomlplusplus-dev
  nlohmann-json3-dev)
apt_tests=(libgtest-dev libgmock-dev librapidcheck-dev libopencv-imgproc-dev)

# conda-forge's nvcc does not work from a path with a space.
environment=$root/.env
if [[ $root == *" "* ]]; then
  environment=${XDG_CACHE_HOME:-$HOME/.cache}/histeq/env-$(cksum <<<"$root" | cut -d' ' -f1)
fi
# Apart from it, so that fetching one program never changes which compiler is used.
programs=$environment-programs

say() { echo "histeq: $*"; }
have() { command -v "$1" >/dev/null; }

fail() {
  say "$*"
  exit 2
}

has_own() { [[ -x $environment/bin/$1 ]]; }

# It holds only what the machine lacks, which can be anything from one library to the toolkit.
use_environment() {
  export PATH=$environment/bin:$PATH CMAKE_PREFIX_PATH=$environment
  if has_own nvcc; then export CUDAToolkit_ROOT=$environment; fi
  if has_own g++; then
    export CXX=$environment/bin/g++
  else
    # Its libraries need its C++ runtime, which is newer than the machine's.
    export LDFLAGS="-L$environment/lib -Wl,-rpath,$environment/lib"
  fi
}

has_recent_nvcc() {
  [[ ${HISTEQ_ROUTE-} != conda ]] || return
  have nvcc && [[ $(nvcc --version) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12))
}

has_recent_cmake() {
  have cmake && [[ $(cmake --version) =~ version\ ([0-9]+)\.([0-9]+) ]] &&
    ((100 * BASH_REMATCH[1] + BASH_REMATCH[2] >= 322))
}

# A compiler from conda has a C library of its own, and cannot use what the system has.
sees_system_libraries() { [[ $("${CXX:-g++}" -print-sysroot 2>/dev/null) != *conda* ]]; }

# From a clean cache, so that nothing found by another route, or before a move, stays.
configure() {
  rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles"
  : >"$build/configure.log"
  have cmake && have ninja && cmake -S "$root" --preset "$1" &>"$build/configure.log"
}

compiled_a_kernel() { grep -q '^-- nvcc compiles a kernel' "$build/configure.log"; }

# Installs those of the packages that this release has. It fails if that leaves any out.
install_with_apt() {
  local missing=() known=() as_root=() package
  have apt-get || return
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return
  if ((EUID != 0)); then
    have sudo || return
    as_root=(sudo)
    # Someone who had no password the first time is not asked again.
    [[ -t 0 && ! -d $environment ]] || as_root+=(--non-interactive)
  fi
  say "installing with apt: ${missing[*]}"
  "${as_root[@]}" true || return
  # One unreachable source makes this fail, and the others are enough.
  "${as_root[@]}" apt-get update -qq || true
  for package in "${missing[@]}"; do
    if [[ $(apt-cache show "$package" 2>/dev/null) == *Version:* ]]; then known+=("$package"); fi
  done
  ((${#known[@]} > 0)) && "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${known[@]}" >"$build/install.log" &&
    ((${#known[@]} == ${#missing[@]}))
}

# Sets $conda to a program that can make an environment.
find_conda() {
  for conda in micromamba mamba conda "$build/micromamba"; do
    have "$conda" && return
  done
  local platform=linux-64
  [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
  say "downloading micromamba from its GitHub releases"
  curl -fsSL -o "$conda.part" \
    "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform" ||
    fail "cannot download micromamba. Install it, mamba or conda, and run this again."
  chmod +x "$conda.part"
  mv "$conda.part" "$conda"
}

packages_in() { sed -s -n '/^dependencies:/,$ s/^ *- *\([^ #]*\).*/\1/p' "$@"; }

install_with_conda() {
  local prefix=$1 action=create conda
  shift
  find_conda
  [[ -d $prefix/conda-meta ]] && action=install
  say "installing from conda-forge into $prefix: $*"
  "$conda" "$action" --yes --prefix "$prefix" --override-channels \
    --channel conda-forge "$@" &>"$build/install.log" ||
    fail "the installation failed; $build/install.log says why"
}

# Adds packages to the environment, and tries a preset with it.
configure_with() {
  local from_conda=("${@:2}")
  have git || from_conda+=(git) # CMake fetches stb with it.
  install_with_conda "$environment" "${from_conda[@]}"
  use_environment
  configure "$1"
}

# Keeps the machine's nvcc, and brings as little as makes it work. After the preset come all
# packages that it could need.
set_up_beside_nvcc() {
  local preset=$1 from_apt=("${apt_default[@]}") tools=() libraries=() missing=() names name package
  [[ $preset == tests ]] && from_apt+=("${apt_tests[@]}")
  configure "$preset" && return
  if sees_system_libraries; then
    install_with_apt "${from_apt[@]}"
    configure "$preset" && return
  fi
  for package in "${@:2}"; do
    case ${package%%=*} in
      cuda-* | libcurand-dev | gxx) ;;
      binutils) have addr2line || tools+=("$package") ;;
      cmake) has_recent_cmake || tools+=("$package") ;;
      ninja) have ninja || tools+=("$package") ;;
      *) libraries+=("$package") ;;
    esac
  done
  ((${#tools[@]} > 0)) && configure_with "$preset" "${tools[@]}" && return

  # CMake gets as far as naming them only if a kernel compiles.
  read -ra names < <(sed -n 's/^-- Missing: //p' "$build/configure.log")
  for name in "${names[@]}"; do
    for package in "${libraries[@]}"; do
      if [[ $package == "$name="* ]]; then missing+=("$package"); fi
    done
  done
  if ((${#missing[@]} > 0)); then
    sees_system_libraries || missing=("${libraries[@]}")
    configure_with "$preset" "${missing[@]}" && return
  fi
  # Every nvcc from 12.0 on takes this compiler.
  ! compiled_a_kernel && configure_with "$preset" gxx=12 binutils=2 "${libraries[@]}"
}

set_up() {
  local files=("$root/environment.yml") packages
  [[ $1 == tests ]] && files+=("$root/tests/environment.yml")
  mapfile -t packages < <(packages_in "${files[@]}")
  if has_own nvcc; then
    configure "$1" && return
  elif has_recent_nvcc; then
    set_up_beside_nvcc "$1" "${packages[@]}" && return
    # Another toolkit would not mend anything else.
    ! compiled_a_kernel || fail "CMake failed; $build/configure.log says why"
    cp "$build/configure.log" "$build/toolkit.log"
    say "$(command -v nvcc) cannot compile a kernel; $build/toolkit.log says why"
  fi
  say "the toolkit and the libraries take about 1.7 GB"
  configure_with "$1" "${packages[@]}" || fail "CMake failed; $build/configure.log says why"
}

is_configured() {
  local path preset
  [[ -f $build/configured && -f $build/CMakeCache.txt ]] &&
    { read -r path && read -r preset; } <"$build/configured" &&
    [[ $path == "$root" && ($preset == tests || $preset == "$1") ]]
}

# Makes the programs of a preset, `default` or `tests`, up to date.
prepare() {
  local target=histeq
  [[ $1 == tests ]] && target=all
  [[ -d $environment/conda-meta ]] && use_environment
  is_configured "$1" && [[ $(ninja -C "$build" -n "$target" 2>&1) == *"no work to do"* ]] && return

  [[ $OSTYPE == linux* ]] || fail "this needs Linux. docs/students.md describes the dev container."
  mkdir -p "$build"
  exec 9>"$build/lock"
  flock 9
  # Bringing the build's rules up to date fails if a newer kit needs a library that is not there.
  if ! is_configured "$1" || ! ninja -C "$build" build.ninja &>"$build/configure.log"; then
    rm -f "$build/configured"
    set_up "$1"
    printf '%s\n' "$root" "$1" >"$build/configured"
  fi
  say "building"
  if [[ -t 2 ]]; then
    ninja -C "$build" "$target" || fail "the build failed"
  elif ! ninja -C "$build" "$target" >"$build/build.log"; then
    cat "$build/build.log"
    fail "the build failed"
  fi
  exec 9>&-
}

has_chinese_font() {
  compgen -G "$programs/conda-meta/font-ttf-noto-cjk-*" >/dev/null ||
    { have fc-list && [[ -n $(fc-list :lang=zh-cn) ]]; }
}

# Installs the programs that a command line runs. Failing is left for the runner to explain, since
# it may have work to do first.
provide() {
  local from_apt=() from_conda=()
  want() { from_conda+=("$1") from_apt+=("${@:2}"); }
  export PATH=$PATH:$programs/bin
  [[ " $* " != *" --help "* && " $* " != *" -h "* ]] || return 0
  if [[ ${1-} == test || ${1-} == grade ]]; then
    have bwrap || want bubblewrap bubblewrap
  fi
  if [[ ${1-} == test || (${1-} == report && $* != *--compare*) ]]; then
    have gnuplot || want gnuplot gnuplot-nox fonts-dejavu-core
    have pandoc || want pandoc pandoc
    have rsvg-convert || want librsvg librsvg2-bin
    [[ ! $* =~ --lang[=\ ]zh ]] || has_chinese_font || want font-ttf-noto-cjk fonts-wqy-microhei
  fi
  ((${#from_conda[@]} > 0)) || return 0
  ! has_own nvcc && install_with_apt "${from_apt[@]}" && return
  (install_with_conda "$programs" "${from_conda[@]}") || true
}
