find_package(TBB REQUIRED)
find_package(hwy REQUIRED)

add_library(limen_kernels SHARED
  backend.cpp
  buffer_pool.cpp
  image.cpp
  rules/gaussian.cpp
  cpu/components.cpp
  cpu/cpu_backend.cpp
  cpu/edges.cpp
  cpu/filters.cpp
  cpu/flood.cpp
  cpu/labels.cpp
  cpu/levels.cpp
  cpu/rows.cpp
  cpu/shapes.cpp
  cpu/thresholds.cpp
  cpu/tiles.cpp
  cpu/workers.cpp)
target_include_directories(limen_kernels PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(limen_kernels PRIVATE hwy::hwy TBB::tbb)

# Merging two passes over a block keeps GCC from vectorising either.
target_compile_options(limen_kernels PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=unroll-jam-max-unroll=1>")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The least that the loops need. A build for SSE4 too would add time and little else.
  target_compile_options(limen_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-mssse3;-mpopcnt>")
  set_source_files_properties(cpu/rows.cpp PROPERTIES COMPILE_DEFINITIONS HWY_DISABLED_TARGETS=HWY_SSE4)
endif()

if(LIMEN_HAS_CUDA)
  target_sources(limen_kernels PRIVATE
    cuda/cuda_backend.cu
    cuda/filters.cu
    cuda/fused_otsu.cu
    cuda/hysteresis.cu
    cuda/interop.cu
    cuda/labels.cu
    cuda/levels.cu
    cuda/probe.cu
    cuda/ridge_chain_f32.cu
    cuda/ridge_chain_u16.cu
    cuda/ridge_chain_u8.cu
    cuda/ridges.cu
    cuda/shapes.cu
    cuda/stages.cu
    cuda/stream.cu
    cuda/thresholds.cu
    cuda/tile_guides.cu
    cuda/tiles.cu)
else()
  target_sources(limen_kernels PRIVATE cuda/absent.cpp)
endif()
