# nvcc, for those who lack a CUDA toolkit. It needs GCC 15, so it cannot join environment.yml.
name: limen-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=13
  - cuda-nvcc-impl
  - cuda-cudart-static
  - cuda-cccl
  - gxx=15
