# All that Limen needs but nvcc, for those who lack root. See docs/install.md.
name: limen
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=16
  - cmake=4.4
  - ninja
  - ccache
  - pkg-config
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
