// The entry points for libFuzzer. Its first argument is a folder, in which the seeds are put.

#include <format>

#include "core/files/whole_file.hpp"
#include "tests/fuzz/parsers.hpp"

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it so.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  if (*argc < 2 || !std::filesystem::is_directory((*argv)[1])) return 0;
  int number = 0;
  for (const std::string& seed : limen::testing::parserSeeds())
    limen::writeAtomically(std::format("{}/seed-{}", (*argv)[1], ++number), seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  limen::testing::feedParser({data, size});
  return 0;
}
