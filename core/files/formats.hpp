#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace limen {

enum class Format : std::uint8_t { Jpeg, Png, Tiff, Bmp, Gif, WebP, Pnm, Jpeg2000, Heif };

constexpr std::string_view kFormatNames =
    "JPEG, PNG, TIFF, BMP, GIF, WebP, PNM, JPEG 2000, HEIF or AVIF";

constexpr int kMaxPages = 1000000;
/// Throws FileError with a bare cause.
void checkPageCount(int pages);

/// The usual ones, such as ".png".
std::span<const std::string_view> imageExtensions();

/// By content alone; nothing if it is none of them. Throws FileError if the file cannot be read or
/// is empty.
std::optional<Format> formatOfFile(const std::filesystem::path& path);

/// Whether a folder's entry should count as an image: by content, or by a name that claims so, in
/// order that a damaged file is reported and not passed over.
bool seemsToBeImage(const std::filesystem::path& path);

/// For comparing file names and their endings.
std::string lowerCase(std::string text);

/// The cause to report when a decoder gives up.
std::string damaged(std::string_view decoderMessage);

}  // namespace limen
