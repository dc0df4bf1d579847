#include "core/files/tiff_handle.hpp"

#include <glib.h>
#include <tiffio.h>
#include <array>

namespace limen {
namespace {

auto optionsKeeping(std::string& error) {
  std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                           TIFFOpenOptionsFree);
  const TIFFErrorHandlerExtR remember = [](TIFF*, void* kept, const char*, const char* format,
                                           va_list arguments) {
    std::array<char, 256> text{};
    g_vsnprintf(text.data(), text.size(), format, arguments);
    *static_cast<std::string*>(kept) = text.data();
    return 1;
  };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), remember, &error);
  TIFFOpenOptionsSetWarningHandlerExtR(
      options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
  return options;
}

}  // namespace

// "m": a mapped file that shrinks while it is read would crash the program.
TiffHandle::TiffHandle(const std::filesystem::path& path)
    : file_(TIFFOpenExt(path.c_str(), "rm", optionsKeeping(error_).get()), TIFFClose) {}

TiffHandle::TiffHandle(int descriptor, bool big)
    : file_(TIFFFdOpenExt(descriptor, "", big ? "w8" : "w", optionsKeeping(error_).get()),
            TIFFCleanup) {}

}  // namespace limen
