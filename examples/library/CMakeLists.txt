cmake_minimum_required(VERSION 4.4)
project(LimenExample LANGUAGES CXX)

find_package(Limen 0.1 REQUIRED)

# find_package(OpenCV) does as well, where all of OpenCV is installed.
find_path(opencv_headers opencv2/core.hpp PATH_SUFFIXES opencv4 opencv5 REQUIRED)
find_library(opencv_core opencv_core REQUIRED)
find_library(opencv_imgcodecs opencv_imgcodecs REQUIRED)

add_executable(edges edges.cpp)
target_include_directories(edges SYSTEM PRIVATE ${opencv_headers})
target_link_libraries(edges PRIVATE Limen::core ${opencv_core} ${opencv_imgcodecs})

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 75)
  enable_language(CUDA)
  add_executable(on_device on_device.cu)
  target_link_libraries(on_device PRIVATE Limen::core)
  # nvcc may use an older GCC, whose runtime lacks what Limen needs.
  set_target_properties(on_device PROPERTIES LINKER_LANGUAGE CXX)
endif()
