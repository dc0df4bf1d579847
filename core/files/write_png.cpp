// libpng and zlib take longer over a mask than decoding and analysing its photo. ISA-L takes a
// quarter of that.

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <cmath>
#include <format>
#include <fstream>
#include <utility>

#include "core/errors.hpp"
#include "core/files/embedded_recipe.hpp"
#include "core/files/encoders.hpp"
#include "core/recipe/recipe_json.hpp"

namespace limen {
namespace {

constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";

std::string bigEndian(std::uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

std::string pngChunk(std::string_view name, std::string_view data) {
  std::string chunk = bigEndian(data.size()).append(name).append(data);
  return chunk.append(bigEndian(crc32_gzip_refl(
      0, reinterpret_cast<const std::uint8_t*>(chunk.data()) + 4, chunk.size() - 4)));
}

std::string pngHeader(const Output& output, int bits) {
  const Image& image = output.image;
  const std::string form{static_cast<char>(bits), image.channels == 3 ? '\2' : '\0', 0, 0, 0};
  std::string header = std::string(kPngSignature) +
                       pngChunk("IHDR", bigEndian(image.width) + bigEndian(image.height) + form);
  const auto& [size, recipe] = output.provenance;
  if (size && size->unit == "um" && 1e6 / std::min(size->x, size->y) < INT32_MAX)
    header += pngChunk("pHYs", bigEndian(std::lround(1e6 / size->x)) +
                                   bigEndian(std::lround(1e6 / size->y)) + '\1');
  if (!recipe.empty())
    header += pngChunk("tEXt", std::format("{}{}{}", kRecipeKeyword, '\0', recipe));
  return header;
}

/// Big-endian 16-bit samples, less those of the row above if there is one.
template <class T>
void putWide(const T* row, const T* above, std::size_t count, std::uint8_t* to) {
  for (std::size_t i = 0; i < count; ++i) {
    const T before = above != nullptr ? above[i] : 0;
    to[2 * i] = static_cast<std::uint8_t>((row[i] >> 8) - (before >> 8));
    to[2 * i + 1] = static_cast<std::uint8_t>(row[i] - before);
  }
}

void putPngRow(const Output& output, int y, std::uint8_t* to) {
  const Image& image = output.image;
  const std::size_t count = std::size_t{1} * image.width * image.channels;
  // Masks and labels pack best as they are, and other images as their differences from above.
  const bool differences = y > 0 && output.kind != Kind::Mask && output.kind != Kind::Labels &&
                           output.kind != Kind::Page;
  *to++ = differences ? 2 : 0;
  const std::uint8_t* bytes = image.row<std::uint8_t>(y);
  if (output.kind == Kind::Page) return packBits(bytes, image.width, to);
  if (image.type == PixelType::I32)
    return putWide<std::int32_t>(image.row<std::int32_t>(y), nullptr, count, to);
  if (image.type == PixelType::U16)
    return putWide<std::uint16_t>(image.row<std::uint16_t>(y),
                                  differences ? image.row<std::uint16_t>(y - 1) : nullptr, count,
                                  to);
  differences ? std::transform(bytes, bytes + count, bytes - image.stride, to, std::minus())
              : std::copy_n(bytes, count, to);
}

}  // namespace

void writePng(const Output& output, AtomicFile& file) {
  const Image& image = output.image;
  const int bits = output.kind == Kind::Page ? 1 : std::min(8 * bytesOf(image.type), 16);
  std::string pending = pngHeader(output, bits);

  constexpr std::size_t kPiece = 1 << 17;
  const std::size_t rowBytes =
      1 + ceilDiv<std::size_t>(std::size_t{1} * image.width * image.channels * bits, 8);
  const int rowsAtOnce = std::min(static_cast<int>(ceilDiv(kPiece, rowBytes)), image.height);
  std::vector<std::uint8_t> rows(rowsAtOnce * rowBytes);
  std::vector<std::uint8_t> scratch(ISAL_DEF_LVL1_DEFAULT);
  std::string packed(kPiece, '\0');
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_init(stream.get());
  stream->level = 1;
  stream->level_buf = scratch.data();
  stream->level_buf_size = scratch.size();
  stream->gzip_flag = IGZIP_ZLIB;

  for (int y = 0; stream->internal_state.state != ZSTATE_END;) {
    if (stream->avail_in == 0) stream->next_in = rows.data();
    for (const int end = stream->avail_in == 0 ? std::min(y + rowsAtOnce, image.height) : y;
         y < end; ++y, stream->avail_in += rowBytes)
      putPngRow(output, y, rows.data() + stream->avail_in);
    stream->end_of_stream = y == image.height ? 1 : 0;
    stream->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
    stream->avail_out = packed.size();
    if (isal_deflate(stream.get()) != COMP_OK)
      throw FileError(std::format("cannot compress '{}'", file.path().string()));
    if (stream->avail_out < packed.size())
      pending += pngChunk("IDAT", {packed.data(), packed.size() - stream->avail_out});
    if (pending.size() > kPiece) file.write(std::exchange(pending, {}));
  }
  file.write(pending + pngChunk("IEND", {}));
}

std::optional<std::string> recipeInPng(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.ignore(kPngSignature.size());
  const std::string start = std::format("{}{}", kRecipeKeyword, '\0');
  for (std::array<char, 8> head{}; file.read(head.data(), head.size());) {
    std::uint32_t length = 0;
    for (int i = 0; i < 4; ++i) length = length << 8 | static_cast<std::uint8_t>(head.at(i));
    std::string text(
        std::string_view(&head[4], 4) == "tEXt" && length < 2 * kMaxRecipeBytes ? length : 0, '\0');
    if (file.read(text.data(), std::ssize(text)) && text.starts_with(start))
      return text.substr(start.size());
    file.seekg(std::streamoff{length} - std::ssize(text) + 4, std::ios::cur);
  }
  return std::nullopt;
}

}  // namespace limen
