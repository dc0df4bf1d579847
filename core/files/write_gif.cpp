#include "core/files/write_gif.hpp"

#include <gif_lib.h>
#include <algorithm>
#include <array>
#include <format>

#include "core/errors.hpp"
#include "core/files/whole_file.hpp"

namespace limen {
namespace {

/// Marks the pixels that stay as they were in the frame before.
constexpr int kUnchanged = 255;

GifColorType gifColourOf(std::uint32_t packed) {
  return {static_cast<GifByteType>(packed >> 16), static_cast<GifByteType>(packed >> 8),
          static_cast<GifByteType>(packed)};
}

std::vector<std::uint32_t> packedColoursOf(const Image& picture) {
  std::vector<std::uint32_t> colours;
  for (int y = 0; y < picture.height; ++y) {
    const auto* rgb = picture.row<std::uint8_t>(y);
    for (int x = 0; x < picture.width; ++x, rgb += 3)
      colours.push_back(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
  }
  return colours;
}

/// Takes, one after another, the colour that is the worst served so far.
class GifPalette {
 public:
  explicit GifPalette(std::vector<std::uint32_t> colours) {
    std::ranges::sort(colours);
    for (const std::uint32_t colour : colours) {
      if (uses_.empty() || uses_.back().colour != colour) uses_.push_back({colour});
      ++uses_.back().count;
    }
    for (int index = 0; index < kUnchanged && !uses_.empty(); ++index) {
      const auto worst =
          std::ranges::max_element(uses_, {}, [](const Use& use) { return use.count * use.error; });
      const GifColorType chosen = entries.at(index) = gifColourOf(worst->colour);
      for (Use& use : uses_) use.consider(chosen, index);
    }
  }

  GifByteType indexOf(std::uint32_t colour) const {
    return std::ranges::lower_bound(uses_, colour, {}, &Use::colour)->index;
  }

  std::array<GifColorType, 256> entries{};

 private:
  struct Use {
    std::uint32_t colour;
    std::int64_t count = 0;
    int error = 1 << 20;
    GifByteType index = 0;

    void consider(GifColorType entry, int at) {
      const GifColorType own = gifColourOf(colour);
      const auto square = [](int value) { return value * value; };
      const int distance = square(own.Red - entry.Red) + square(own.Green - entry.Green) +
                           square(own.Blue - entry.Blue);
      if (distance < error) std::tie(error, index) = std::pair(distance, at);
    }
  };

  std::vector<Use> uses_;
};

/// `before` is empty for the first frame.
bool putGifFrame(GifFileType* gif, const GifFrame& frame, const std::vector<std::uint32_t>& colours,
                 const std::vector<std::uint32_t>& before) {
  const auto changes = [&](std::size_t i) { return before.empty() || before[i] != colours[i]; };
  std::vector<std::uint32_t> changed;
  for (std::size_t i = 0; i < colours.size(); ++i) {
    if (changes(i)) changed.push_back(colours[i]);
  }
  GifPalette palette(std::move(changed));
  std::vector<GifByteType> indexes(colours.size());
  for (std::size_t i = 0; i < colours.size(); ++i)
    indexes[i] = changes(i) ? palette.indexOf(colours[i]) : kUnchanged;

  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, frame.milliseconds / 10,
                                     before.empty() ? NO_TRANSPARENT_COLOR : kUnchanged};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  const ColorMapObject map{256, 8, false, palette.entries.data()};
  return EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()) ==
             GIF_OK &&
         EGifPutImageDesc(gif, 0, 0, frame.picture.width, frame.picture.height, false, &map) ==
             GIF_OK &&
         EGifPutLine(gif, indexes.data(), static_cast<int>(indexes.size())) == GIF_OK;
}

bool putGifFrames(GifFileType* gif, const std::vector<GifFrame>& frames) {
  constexpr std::string_view kLoops = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
  EGifSetGifVersion(gif, true);
  bool good = EGifPutScreenDesc(gif, frames.front().picture.width, frames.front().picture.height, 8,
                                0, nullptr) == GIF_OK &&
              EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
              EGifPutExtensionBlock(gif, kLoops.size(), kLoops.data()) == GIF_OK &&
              EGifPutExtensionBlock(gif, kForEver.size(), kForEver.data()) == GIF_OK &&
              EGifPutExtensionTrailer(gif) == GIF_OK;
  std::vector<std::uint32_t> before;
  for (const GifFrame& frame : frames) {
    std::vector<std::uint32_t> colours = packedColoursOf(frame.picture);
    good = good && putGifFrame(gif, frame, colours, before);
    before = std::move(colours);
  }
  return good;
}

}  // namespace

void writeGif(const std::filesystem::path& path, const std::vector<GifFrame>& frames) {
  std::string bytes;
  const auto append = [](GifFileType* gif, const GifByteType* data, int count) {
    static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(data), count);
    return count;
  };
  std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
      EGifOpen(&bytes, append, nullptr), [](GifFileType* open) { EGifCloseFile(open, nullptr); });
  if (!gif || !putGifFrames(gif.get(), frames))
    throw FileError(std::format("cannot encode '{}'", path.string()));
  gif.reset();
  writeAtomically(path, bytes);
}

}  // namespace limen
