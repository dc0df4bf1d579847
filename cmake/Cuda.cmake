# Enables CUDA where nvcc exists, and sets LIMEN_HAS_CUDA.

set(LIMEN_HAS_CUDA OFF)
if(LIMEN_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
endif()
if(NOT LIMEN_CUDA OR NOT CMAKE_CUDA_COMPILER)
  message(STATUS "Limen: building CPU-only. The GPU back end needs nvcc and LIMEN_CUDA=ON.")
  return()
endif()

# One architecture keeps builds quick: this machine's, else sm_90. The release preset names them all.
if(NOT CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader --id=0
                  OUTPUT_VARIABLE capability ERROR_QUIET)
  set(architecture 90)
  if(capability MATCHES "^([0-9]+)\\.([0-9])")
    set(architecture ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  endif()
  if(architecture LESS 75)
    set(architecture 75)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architecture} CACHE STRING "GPU architectures to build for")
endif()

# nvcc takes no GCC after 15 for host code. Conda puts one beside it, and Debian names them.
if(NOT DEFINED ENV{CUDAHOSTCXX})
  cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH beside_nvcc)
  find_program(older_gcc NAMES g++-12 g++-13 g++-14 g++-15 g++ NAMES_PER_DIR
               PATHS ${beside_nvcc} /usr/bin NO_DEFAULT_PATH NO_CACHE REQUIRED)
  set(CMAKE_CUDA_HOST_COMPILER ${older_gcc} CACHE FILEPATH "What nvcc compiles host code with")
endif()

enable_language(CUDA)
# Link with the toolkit's libraries, and not with that older compiler's runtime.
set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})
find_package(CUDAToolkit 12 REQUIRED)
set(LIMEN_HAS_CUDA ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
# nvcc stops at C++20 before CUDA 13.3, and so do the headers in kernels/ that it reads.
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-Wall,-Wextra,-ffp-contract=off>")
message(STATUS "Limen: building the GPU back end for ${CMAKE_CUDA_ARCHITECTURES}.")
