# SPDX-License-Identifier: GPL-3.0-or-later
# Shared by the other scripts: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

say() { echo "gpudsp: $*" >&2; }

die() {
    say "error: $*"
    exit 1
}

# A base environment is often active by accident, so it counts only if it has GNU Radio.
in_conda() {
    [[ -d ${CONDA_PREFIX:-}/conda-meta ]] &&
        [[ ${CONDA_DEFAULT_ENV:-} != base || -d $CONDA_PREFIX/include/gnuradio ]]
}

apt_install() {
    command -v apt-get >/dev/null ||
        die "these scripts need Debian, Ubuntu or a conda-forge environment; see docs/building.md"
    local missing=() package as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

conda_install() {
    local missing=() package installer
    for package; do
        compgen -G "$CONDA_PREFIX/conda-meta/$package-[0-9]*.json" >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    installer=$(type -P "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda | head -n 1) || true
    [[ $installer ]] || die "install these from conda-forge: ${missing[*]}"
    say "installing ${missing[*]}"
    "$installer" install -y -q -p "$CONDA_PREFIX" -c conda-forge "${missing[@]}" >&2
}

install_dependencies() {
    if in_conda; then
        local compiler=()
        command -v "${CXX:-c++}" >/dev/null || compiler=(cxx-compiler)
        conda_install gnuradio-core "${compiler[@]}" cmake ninja pkg-config pybind11 \
            libboost-devel libhwy libsndfile nlohmann_json dlpack gnuradio-osmosdr h5py \
            gnuradio-qtgui matplotlib-base tqdm pytest pyyaml
    else
        apt_install g++ cmake ninja-build pkg-config gnuradio gnuradio-dev pybind11-dev \
            python3-dev libboost-test-dev libhwy-dev libfmt-dev libfftw3-dev libdlpack-dev \
            libsndfile1-dev nlohmann-json3-dev gr-osmosdr python3-h5py python3-numpy \
            python3-matplotlib python3-pyqt5 python3-pyqt5.qtsvg python3-tqdm \
            python3-pytest python3-yaml
    fi
}

# Speaks only on standard error, so that a command's own output can be piped.
build_module() {
    install_dependencies
    local prefix=/usr
    if in_conda; then prefix=$CONDA_PREFIX; fi

    # CMake's cache outlives a change of environment, or the arrival of a CUDA toolkit.
    local setup
    setup="$root $prefix $(type -P "${CUDACXX:-nvcc}" /usr/local/cuda/bin/nvcc || true) ${CMAKE_ARGS:-}"
    if [[ ! -f $build/build.ninja || $(cat "$build/setup" 2>/dev/null) != "$setup" ]]; then
        rm -rf "$build/CMakeCache.txt" "$build/CMakeFiles" "$build/site"
        # shellcheck disable=SC2086 # CMAKE_ARGS is a list of words
        cmake -S "$root" -B "$build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" ${CMAKE_ARGS:-} >&2
        echo "$setup" >"$build/setup"
        cmake --build "$build" >&2 # the first build is long, so it shows its progress
    fi
    cmake --build "$build" -- --quiet | sed '/^ninja: no work to do/d' >&2
    # shellcheck disable=SC1091 # made by CMake
    . "$build/env.sh"
}
