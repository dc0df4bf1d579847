#include "ui/live/video.hpp"

#include <dlfcn.h>

#include <format>

#include "core/errors.hpp"

namespace limen::ui {

const VideoModule& VideoModule::get() {
  // It stays loaded, since its readers may be anywhere.
  static const auto* const kModule = [] {
    void* library = dlopen("liblimen_video.so", RTLD_NOW);
    const void* module = library != nullptr ? dlsym(library, "kLimenVideo") : nullptr;
    if (module == nullptr)
      throw FileError(
          std::format("video needs OpenCV's videoio, which did not load: {}", dlerror()));
    return static_cast<const VideoModule*>(module);
  }();
  return *kModule;
}

}  // namespace limen::ui
