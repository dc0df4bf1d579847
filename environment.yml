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
  # The solver takes OpenCV 5 once a build of it and one of libvips agree on their codecs.
  - libopencv>=4.13
  - libhwy=1.4
  - libvips
  - libtiff
  - giflib
  - isa-l
  - glib
  - expat
  - zlib
  - tbb-devel
  - cli11
  - nlohmann_json
