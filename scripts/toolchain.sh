# shellcheck shell=bash
# Installs what a command needs: Debian packages, and compilers from conda-forge into .toolchain/.

need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not a Debian system; make sure that the equivalents of these are installed: $*" >&2
        return
    fi
    local missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed" ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_install FOLDER PACKAGE...
conda_install() {
    local folder=$1 installer
    shift
    [[ ! -e $folder/complete ]] || return 0
    if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "Installing $* needs micromamba, mamba or conda, and none is on PATH." >&2
        return 1
    fi
    echo "Installing $* into $folder" >&2
    rm -rf "$folder"
    "$installer" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    touch "$folder/complete"
}

# use_conda_cuda VERSION GCC [PACKAGE]...: that release of nvcc and the CUDA runtime, without cuBLAS, and a release of
# GCC that this nvcc accepts as its host compiler.
use_conda_cuda() {
    local folder=$PWD/.toolchain/cuda-$1
    conda_install "$folder" "cuda-version=$1" cuda-nvcc-impl cuda-cudart-static cuda-cudart-dev "gxx_impl_linux-64=$2" "${@:3}"
    export CUDACXX=$folder/bin/nvcc CUDAToolkit_ROOT=$folder CUDAHOSTCXX=$folder/bin/x86_64-conda-linux-gnu-g++
}

# Debian's cross compilers are too old for C23.
need_cross_compilers() {
    conda_install "$PWD/.toolchain/windows" gcc_impl_win-64
    conda_install "$PWD/.toolchain/aarch64" gcc_impl_linux-aarch64
}

need_python_tools() {
    local folder=$PWD/.toolchain/python
    if [[ ! -x $folder/bin/mypy ]]; then
        need_packages python3-venv
        python3 -m venv "$folder"
        "$folder/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.9 mypy==2.5.0 matplotlib
    fi
    PATH=$folder/bin:$PATH
}

# need_compilers [PACKAGE]...
need_compilers() {
    local packages=(build-essential pkg-config libelf-dev "$@")
    # This often comes from pip or conda.
    command -v ninja >/dev/null || packages+=(ninja-build)
    need_packages "${packages[@]}"
    [[ -z ${CUDACXX:-} ]] || return 0
    PATH=$PATH:/usr/local/cuda/bin
    # An installed nvcc may refuse the host compiler as too new.
    nvcc ${CUDAHOSTCXX:+-ccbin "$CUDAHOSTCXX"} -E -x cu /dev/null >/dev/null 2>&1 && return
    use_conda_cuda 13.2 15
}
