find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
find_package(TIFF REQUIRED)

add_library(limen_test_images STATIC reference/reference.cpp support/images.cpp)
target_link_libraries(limen_test_images PUBLIC limen_core OpenCV::core OpenCV::imgproc)

add_library(limen_test_suites STATIC support/suite.cpp)
target_link_libraries(limen_test_suites PUBLIC limen_test_images Qt6::Test PRIVATE hwy::hwy)

# Builds one program from FOLDER/NAME_test.cpp for each suite, and makes each suite a test.
function(limen_test_program program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;SUITES;LAUNCHER")
  add_executable(${program} ${arg_SOURCES})
  target_link_libraries(${program} PRIVATE limen_test_suites)
  set_target_properties(${program} PROPERTIES AUTOMOC ON UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 4)
  # Tests gain little from optimisation, and take twice as long to compile with it.
  target_compile_options(${program} PRIVATE -O1)
  foreach(suite IN LISTS arg_SUITES)
    target_sources(${program} PRIVATE ${suite}_test.cpp)
    cmake_path(GET suite FILENAME name)
    add_test(NAME ${name} COMMAND ${arg_LAUNCHER} $<TARGET_FILE:${program}> ${name}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT OPENCV_IPP=disabled)
  endforeach()
endfunction()

limen_test_program(limen-tests
  SOURCES support/main.cpp fuzz/parsers.cpp
  SUITES kernels/edges kernels/filters kernels/labels kernels/shapes kernels/thresholds
         core/agreement core/answers core/engine core/explain core/files core/gpu_limits core/levels
         core/library core/objects core/recipe core/stored_recipes core/tiff_forms core/view
         app/command_line app/export app/folders fuzz/mutations)
target_link_libraries(limen-tests PRIVATE Limen::core TIFF::TIFF)
# How the exported programs are run and built.
cmake_path(GET OpenCV_core PARENT_PATH opencv_folder)
target_compile_definitions(limen-tests PRIVATE
  LIMEN_PYTHON="${PROJECT_BINARY_DIR}/peer/bin/python"
  LIMEN_COMPILE="${CMAKE_CXX_COMPILER} -std=c++17 -Wall -Wextra -Werror -isystem ${OpenCV_INCLUDE_DIR} SOURCE ${OpenCV_imgcodecs} ${OpenCV_imgproc} ${OpenCV_core} -Wl,-rpath,${opencv_folder}")
add_dependencies(limen-tests limen limen-studio)
set_tests_properties(gpu_limits PROPERTIES RUN_SERIAL ON)

add_library(limen_test_studio STATIC support/studio.cpp)
target_link_libraries(limen_test_studio PUBLIC limen_test_images limen_ui Qt6::Test)

# Xvfb has no NVIDIA OpenGL. To test interop, run limen-studio-tests on a real display.
limen_test_program(limen-studio-tests
  SOURCES support/studio_main.cpp
  SUITES ui/comparing ui/counting ui/editing ui/hard_use ui/histogram ui/keeping ui/live
         ui/opening ui/teaching
  LAUNCHER xvfb-run --auto-servernum "--server-args=-screen 0 1920x1080x24")
target_link_libraries(limen-studio-tests PRIVATE limen_test_studio)
add_test(NAME comparing_without_opengl COMMAND limen-studio-tests comparing
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(comparing_without_opengl PROPERTIES
  ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QT_SCALE_FACTOR=2")

add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# These are compiled so that the compiler and the linters see them.
add_library(limen_unlinked OBJECT fuzz/main.cpp ../examples/library/edges.cpp ../resources/export/program.cpp)
target_link_libraries(limen_unlinked PRIVATE limen_core Limen::core OpenCV::core)
# Exported programs are for any compiler that OpenCV takes.
set_source_files_properties(../resources/export/program.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)

if(CMAKE_CXX_FLAGS_RELEASE MATCHES "fuzzer")
  add_executable(limen-fuzz fuzz/main.cpp fuzz/parsers.cpp)
  target_link_libraries(limen-fuzz PRIVATE limen_core -fsanitize=fuzzer)
endif()

add_executable(limen-pictures pictures/main.cpp)
target_link_libraries(limen-pictures PRIVATE limen_test_studio)

add_subdirectory(bench)
