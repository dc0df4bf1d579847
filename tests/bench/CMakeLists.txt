add_library(limen_workloads STATIC cpu_peers.cpp workloads.cpp)
target_link_libraries(limen_workloads PUBLIC limen_test_images Qt6::Core TBB::tbb)

add_executable(limen-studio-bench corner_bench.cpp studio_bench.cpp video_bench.cpp)
target_link_libraries(limen-studio-bench PRIVATE limen_workloads limen_test_studio Limen::core)
add_dependencies(limen-studio-bench limen)

add_executable(limen-bench device.cpp main.cpp stage_table.cpp)
target_link_libraries(limen-bench PRIVATE limen_workloads hwy::hwy)

# NPP comes with the full CUDA toolkit. For one elsewhere, set NPP_ROOT.
if(LIMEN_HAS_CUDA)
  find_path(NPP_INCLUDE_DIR npp.h HINTS ${NPP_ROOT}/include ${CUDAToolkit_INCLUDE_DIRS})
endif()
if(LIMEN_HAS_CUDA AND NPP_INCLUDE_DIR)
  target_sources(limen-bench PRIVATE gpu_peers.cu)
  target_include_directories(limen-bench SYSTEM PRIVATE ${NPP_INCLUDE_DIR})
  foreach(part IN ITEMS c ial icc if im itc)
    find_library(NPP_${part} npp${part} HINTS ${NPP_ROOT}/lib ${CUDAToolkit_LIBRARY_DIR} REQUIRED)
    target_link_libraries(limen-bench PRIVATE ${NPP_${part}})
  endforeach()
else()
  target_sources(limen-bench PRIVATE no_gpu_peers.cpp)
endif()
