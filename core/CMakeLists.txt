find_package(GIF 5.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
pkg_check_modules(Codecs REQUIRED IMPORTED_TARGET vips-cpp>=8.12 libtiff-4>=4.5 libisal glib-2.0)

# The built-in recipes are compiled in, so that the programs need no data files.
set(recipe_folder ${PROJECT_SOURCE_DIR}/resources/recipes)
macro(builtin_recipe name summary)
  file(READ ${recipe_folder}/${name}.limen json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipe_folder}/${name}.limen)
  string(APPEND builtin_recipes "BuiltinRecipe{\"${name}\", \"${summary}\", R\"json(${json})json\"},\n")
endmacro()
include(${recipe_folder}/recipes.cmake)
file(CONFIGURE OUTPUT builtin_recipes.inc CONTENT "@builtin_recipes@" @ONLY)

set(programs ${PROJECT_SOURCE_DIR}/resources/export)
file(READ ${programs}/program.py python_program)
file(READ ${programs}/program.cpp cpp_program)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${programs}/program.py ${programs}/program.cpp)
file(CONFIGURE OUTPUT export_programs.inc @ONLY CONTENT [[
constexpr std::string_view kPythonProgram = R"code(@python_program@)code";
constexpr std::string_view kCppProgram = R"code(@cpp_program@)code";
]])

add_library(limen_core SHARED
  errors.cpp
  analysis/background.cpp
  analysis/dim_objects.cpp
  analysis/evidence.cpp
  analysis/levels.cpp
  analysis/samples.cpp
  batch/batch.cpp
  batch/earlier_results.cpp
  batch/inputs.cpp
  batch/job.cpp
  batch/journal.cpp
  batch/ledger.cpp
  batch/merge.cpp
  batch/outliers.cpp
  batch/page_runner.cpp
  batch/plan.cpp
  batch/processors.cpp
  batch/references.cpp
  engine/engine.cpp
  engine/fusions.cpp
  engine/planner.cpp
  engine/result_cache.cpp
  explain/accounts.cpp
  explain/edge_map.cpp
  explain/explanation.cpp
  explain/flood.cpp
  explain/race.cpp
  export/opencv_calls.cpp
  export/program.cpp
  files/as_viewed.cpp
  files/atomic_file.cpp
  files/calibration.cpp
  files/csv.cpp
  files/formats.cpp
  files/image_file.cpp
  files/list_images.cpp
  files/recipe_file.cpp
  files/scientific_tiff.cpp
  files/tiff_description.cpp
  files/tiff_handle.cpp
  files/tiff_layout.cpp
  files/vips.cpp
  files/whole_file.cpp
  files/write_gif.cpp
  files/write_image.cpp
  files/write_png.cpp
  files/write_tiff.cpp
  lessons/lesson.cpp
  lessons/pattern.cpp
  objects/measures.cpp
  objects/object_runs.cpp
  objects/object_table.cpp
  objects/outlines.cpp
  objects/selection.cpp
  recipe/builtin.cpp
  recipe/editing.cpp
  recipe/json_text.cpp
  recipe/recipe.cpp
  recipe/recipe_json.cpp
  stage/parameter.cpp
  stage/reference.cpp
  stage/registry.cpp
  stage/value.cpp
  view/distribution.cpp
  view/picture.cpp)
target_include_directories(limen_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# libvips' old names are macros, and one of them is Rect.
target_compile_definitions(limen_core PRIVATE VIPS_DISABLE_COMPAT)
target_link_libraries(limen_core
  PUBLIC limen_kernels
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::Codecs GIF::GIF)
set_target_properties(limen_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 10)

# The library that other programs link. Its headers are all that is promised to them.
add_library(limen_api SHARED api/pipeline.cpp)
add_library(Limen::core ALIAS limen_api)
target_sources(limen_api PUBLIC FILE_SET HEADERS BASE_DIRS api FILES api/limen/limen.hpp api/limen/opencv.hpp)
target_compile_features(limen_api PUBLIC cxx_std_17)
# Through an imported target, which keeps the internals out of the installed package.
add_library(limen_internals INTERFACE IMPORTED)
target_link_libraries(limen_internals INTERFACE limen_core)
target_link_libraries(limen_api PRIVATE limen_internals)
set_target_properties(limen_api PROPERTIES
  OUTPUT_NAME limen EXPORT_NAME core VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
