# All that Limen needs, for those who lack root or a CUDA toolkit. See docs/install.md.
name: limen
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - ccache
  - pkg-config
  - cuda-version=13
  - cuda-nvcc
  - cuda-cudart-static
  - cuda-cccl
  - qt6-main=6.12
  - libgl-devel
  - libopencv=5
  - py-opencv=5
  - libhwy=1.4
  - libvips
  - libtiff
  - isa-l
  - glib
  - expat
  - zlib
  - tbb-devel
  - fmt
  - cli11
  - nlohmann_json
