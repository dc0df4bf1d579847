find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(limen cli/commands.cpp cli/json_lines.cpp cli/main.cpp cli/run.cpp)
set_target_properties(limen PROPERTIES UNITY_BUILD ON)
target_compile_definitions(limen PRIVATE LIMEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(limen PRIVATE limen_core CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(limen-studio studio/main.cpp)
target_compile_definitions(limen-studio PRIVATE LIMEN_VERSION="${PROJECT_VERSION}")
target_link_libraries(limen-studio PRIVATE limen_ui)
