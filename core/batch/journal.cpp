#include "core/batch/journal.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include "core/stable_hash.hpp"

namespace limen {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunHeader, recipeName, stages, settings, inputs, figureKeys,
                                   hasObjects, namesAreAscii)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PixelSize, x, y, unit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, series, channel, z, time)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PageInfo, size, position)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PageOutcome::Number, key, value, word)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PageOutcome::File, name, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PageOutcome, input, order, stamp, page, pageCount, error, info,
                                   figures, outputs, notices, objectRows)

namespace {

/// A line with the length and hash of what follows, which is CBOR: file names need not be UTF-8.
std::string recordOf(const nlohmann::json& content) {
  std::string bytes;
  nlohmann::json::to_cbor(content, bytes);
  return std::to_string(bytes.size()) + ' ' + std::to_string(stableHash(bytes)) + '\n' + bytes;
}

std::uint64_t keyOfPage(const std::string& input, int page) {
  return stableHash(input, stableHash(std::to_string(page) + ' '));
}

}  // namespace

JournalReader::JournalReader(const std::filesystem::path& path) : file_(path, std::ios::binary) {
  std::error_code error;
  size_ = file_size(path, error);
  if (error) return;
  try {
    header_ = nlohmann::json::from_cbor(nextRecord()).get<RunHeader>();
    offset_ = file_.tellg();
  } catch (const nlohmann::json::exception&) {
    size_ = 0;
  }
}

std::string JournalReader::nextRecord() {
  std::uint64_t length = 0;
  std::uint64_t hash = 0;
  if (!(file_ >> length >> hash).ignore() || length > size_) return {};
  std::string bytes(length, '\0');
  return file_.read(bytes.data(), std::ssize(bytes)) && stableHash(bytes) == hash ? bytes
                                                                                  : std::string();
}

std::optional<PageOutcome> JournalReader::next() try {
  const auto content = nlohmann::json::from_cbor(nextRecord());
  finished_ = content.is_null();
  if (finished_) return std::nullopt;
  auto outcome = content.get<PageOutcome>();
  if (content.contains("pixelSize")) outcome.info.pixelSize = content["pixelSize"].get<PixelSize>();
  offset_ = file_.tellg();
  return outcome;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

void JournalReader::seek(std::uint64_t offset) {
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(offset_ = offset));
}

Journal::Journal(const std::filesystem::path& path, RunHeader header, bool resume)
    : path_(path),
      header_(std::move(header)),
      earlier_(path),
      file_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0666)) {
  if (const auto& before = earlier_.header();
      resume && before && before->settings == header_.settings) {
    for (std::uint64_t start = earlier_.offset(); const auto outcome = earlier_.next();
         start = earlier_.offset())
      earlierOffsets_[keyOfPage(outcome->input, outcome->page)] = start;
    resumedAt_ = earlier_.offset();
  }
  if (file_.number() < 0 || ftruncate(file_.number(), static_cast<off_t>(resumedAt_)) != 0 ||
      (resumedAt_ == 0 && !file_.write(recordOf(header_))))
    throwCannotWrite(path_);
}

std::optional<PageOutcome> Journal::find(const std::string& input, int page) {
  const auto found = earlierOffsets_.find(keyOfPage(input, page));
  if (found == earlierOffsets_.end()) return std::nullopt;
  earlier_.seek(found->second);
  return earlier_.next();
}

void Journal::add(const PageOutcome& outcome) {
  nlohmann::json content = outcome;
  if (outcome.info.pixelSize) content["pixelSize"] = *outcome.info.pixelSize;
  if (!file_.write(recordOf(content))) throwCannotWrite(path_);
}

void Journal::finish() {
  const std::string end = recordOf(nullptr);
  if (resumedAt_ == 0) {
    if (!file_.write(end) || !file_.close()) throwCannotWrite(path_);
    return;
  }
  AtomicFile compact(path_);
  compact.write(recordOf(header_));
  std::ifstream own(path_, std::ios::binary);
  own.seekg(static_cast<std::streamoff>(resumedAt_));
  for (std::string piece(1 << 16, '\0'); own.read(piece.data(), std::ssize(piece)).gcount() > 0;)
    compact.write({piece.data(), static_cast<std::size_t>(own.gcount())});
  compact.write(end);
  compact.commit();
}

}  // namespace limen
