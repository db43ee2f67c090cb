# shellcheck shell=bash
# Installs what a command needs: Debian packages, and the CUDA compiler from conda-forge into .toolchain/.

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

# use_conda_cuda VERSION [PACKAGE]...: that release of nvcc and the CUDA runtime, without cuBLAS.
use_conda_cuda() {
    local folder=$PWD/.toolchain/cuda-$1
    conda_install "$folder" "cuda-version=$1" cuda-nvcc-impl cuda-cudart-static cuda-cudart-dev "${@:2}"
    export CUDACXX=$folder/bin/nvcc CUDAToolkit_ROOT=$folder
}

need_python_tools() {
    local folder=$PWD/.toolchain/python
    if [[ ! -x $folder/bin/mypy ]]; then
        need_packages python3-venv
        python3 -m venv "$folder"
        "$folder/bin/pip" install --quiet --disable-pip-version-check ruff==0.8.4 mypy==1.14.1 matplotlib
    fi
    PATH=$folder/bin:$PATH
}

# need_compilers [PACKAGE]...
need_compilers() {
    local packages=(build-essential pkg-config libelf-dev "$@")
    # These two often come from pip or conda.
    command -v cmake >/dev/null || packages+=(cmake)
    command -v ninja >/dev/null || packages+=(ninja-build)
    need_packages "${packages[@]}"
    if [[ -z ${CUDACXX:-} ]] && ! command -v nvcc >/dev/null; then
        if [[ -x /usr/local/cuda/bin/nvcc ]]; then
            export CUDACXX=/usr/local/cuda/bin/nvcc CUDAToolkit_ROOT=/usr/local/cuda
        else
            use_conda_cuda 13.0
        fi
    fi
}
