#include "core/files/formats.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/errors.hpp"
#include "core/files/whole_file.hpp"

namespace limen {
namespace {

using namespace std::string_view_literals;

std::optional<Format> formatOfHeader(std::string_view header) {
  const auto has = [header](std::size_t offset, std::string_view bytes) {
    return header.size() >= offset && header.substr(offset).starts_with(bytes);
  };
  if (has(0, "\xFF\xD8\xFF")) return Format::Jpeg;
  if (has(0, "\x89PNG\r\n\x1A\n")) return Format::Png;
  if (has(0, "II*\0"sv) || has(0, "MM\0*"sv) || has(0, "II+\0"sv) || has(0, "MM\0+"sv))
    return Format::Tiff;
  if (has(0, "BM") && has(15, "\0\0\0"sv)) return Format::Bmp;
  if (has(0, "GIF87a") || has(0, "GIF89a")) return Format::Gif;
  if (has(0, "RIFF") && has(8, "WEBP")) return Format::WebP;
  if (has(0, "\0\0\0\x0CjP  "sv) || has(0, "\xFF\x4F\xFF\x51")) return Format::Jpeg2000;
  for (const std::string_view brand : {"ftyphei", "ftyphev", "ftypmif1", "ftypmsf1", "ftypavi"}) {
    if (has(4, brand)) return Format::Heif;
  }
  if (header.size() > 2 && header[0] == 'P' && header[1] >= '1' && header[1] <= '6' &&
      " \t\r\n"sv.contains(header[2])) {
    return Format::Pnm;
  }
  return std::nullopt;
}

}  // namespace

std::span<const std::string_view> imageExtensions() {
  static constexpr std::array kExtensions{".jpg"sv, ".jpeg"sv, ".png"sv,  ".tif"sv,  ".tiff"sv,
                                          ".bmp"sv, ".gif"sv,  ".webp"sv, ".pbm"sv,  ".pgm"sv,
                                          ".ppm"sv, ".pnm"sv,  ".jp2"sv,  ".heic"sv, ".avif"sv};
  return kExtensions;
}

std::optional<Format> formatOfFile(const std::filesystem::path& path) {
  constexpr std::size_t kHeaderBytes = 32;
  const std::string header = readStart(path, kHeaderBytes);
  if (header.empty())
    throw FileError("cannot read '" + path.string() +
                    "': the file is empty. Save or copy it again");
  return formatOfHeader(header);
}

std::string lowerCase(std::string text) {
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return text;
}

bool seemsToBeImage(const std::filesystem::path& path) {
  const std::string extension = lowerCase(path.extension().string());
  if (std::count(imageExtensions().begin(), imageExtensions().end(), extension) > 0) return true;
  try {
    return formatOfFile(path).has_value();
  } catch (const FileError&) {
    return false;
  }
}

void checkPageCount(int pages) {
  if (pages > kMaxPages)
    throw FileError("it has more than " + std::to_string(kMaxPages) + " pages. Save it in parts");
}

std::string damaged(std::string_view decoderMessage) {
  const std::string detail = decoderMessage.empty() ? "" : " (" + std::string(decoderMessage) + ")";
  return "it is cut off, damaged or of an unsupported kind" + detail + ". Copy or save it again";
}

}  // namespace limen
