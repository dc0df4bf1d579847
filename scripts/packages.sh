# shellcheck shell=bash disable=SC2034  # The lists are for the scripts that source this one.
# What Limen needs on Debian besides GCC 16 and CMake 4.4, and how to get it. g++-12 is for nvcc.

BUILD_PACKAGES=(
  g++-12 ninja-build ccache pkgconf
  qt6-base-dev libqt6opengl6-dev qt6-svg-dev qt6-qpa-plugins libgl-dev fonts-dejavu-core
  libvips-dev libtiff-dev libgif-dev libisal-dev libhwy-dev libtbb-dev libcli11-dev nlohmann-json3-dev
  libopencv-core-dev libopencv-imgcodecs-dev libopencv-imgproc-dev libopencv-videoio-dev
)
DISPLAY_PACKAGES=(xvfb xauth)
PEER_PACKAGES=(opencv-contrib-python-headless scikit-image)
LINT_PACKAGES=(clang-format-22 clang-tidy-22 shellcheck)

in_conda_environment() {
  [[ -d ${CONDA_PREFIX:-/no/conda}/include/vips ]]
}

# CMake would take the system's headers before the environment's.
! in_conda_environment || export CMAKE_PREFIX_PATH=$CONDA_PREFIX${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}

has_nvidia_card() {
  grep -qsx 0x10de /sys/bus/pci/devices/*/vendor || command -v nvidia-smi >/dev/null
}

install_missing() {
  # Without apt, or in the conda environment, CMake names whatever it cannot find.
  ! in_conda_environment && command -v dpkg-query >/dev/null || return 0
  local package present missing=() as_root=()
  # A package of one distribution may be a part of another's.
  present=" $(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed' | tr ',\n' '  ')"
  for package in "$@"; do
    [[ $present == *" $package "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# python_with FOLDER PACKAGE...: makes a Python environment that has these packages.
python_with() {
  install_missing python3-venv
  [[ -x $1/bin/pip ]] || python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}
