#include "core/batch/ledger.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <format>
#include <thread>

#include "core/batch/earlier_results.hpp"
#include "core/files/csv.hpp"
#include "core/objects/object_table.hpp"
#include "core/text.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

fs::path fileOfRun(const fs::path& folder, std::string_view stem, const Ledger::Options& options,
                   std::string_view extension = ".csv") {
  return folder /
         std::format("{}{}{}", stem, options.shard ? options.shard->suffix() : "", extension);
}

std::vector<std::string> moveOtherTablesAside(const fs::path& folder, const RunHeader& header,
                                              const Ledger::Options& options) {
  const RunHeader earlier =
      JournalReader(fileOfRun(folder, kJournalName, options, "")).header().value_or(RunHeader{});
  std::vector<std::string> remarks;
  for (const auto& [stem, writes, wrote] : {std::tuple("summary", true, earlier.stages != 0),
                                            {"objects", header.hasObjects, earlier.hasObjects}}) {
    const fs::path table = fileOfRun(folder, stem, options);
    if (options.overwrite || !writes || (wrote && earlier.stages == header.stages) ||
        !is_regular_file(table))
      continue;
    const fs::path aside = unusedBase(folder, table.stem().string() + ".earlier", {".csv"}) +=
        ".csv";
    if (std::rename(table.c_str(), aside.c_str()) != 0) throwCannotWrite(aside);
    remarks.push_back(std::format("The {} of a different recipe is now {}.",
                                  table.filename().string(), aside.string()));
  }
  return remarks;
}

std::string summaryRow(const PageOutcome& outcome, const std::vector<std::string>& figureKeys) {
  const PageInfo& info = outcome.info;
  const bool done = outcome.error.empty();
  const bool calibrated = info.pixelSize && info.pixelSize->unit == "um";
  std::vector<std::string> fields{csvPlace(outcome.input, outcome.page, info.position)};
  for (const int pixels : {info.size.width, info.size.height})
    fields.push_back(done ? csvNumber(pixels) : "");
  fields.push_back(
      calibrated ? std::format("{},{}", csvNumber(info.pixelSize->x), csvNumber(info.pixelSize->y))
                 : ",");
  for (const std::string& key : figureKeys) {
    const auto figure = std::ranges::find(outcome.figures, key, &PageOutcome::Number::key);
    fields.emplace_back();
    if (figure != outcome.figures.end())
      fields.back() = figure->word.empty() ? csvNumber(figure->value) : figure->word;
  }
  const auto outputs = outcome.outputs | std::views::transform(&PageOutcome::File::name);
  return std::format("{},{},{},{}\n", joined(fields, ","), csvText(joined(outputs, " | ")),
                     csvText(joined(outcome.notices, " ")), csvText(outcome.error));
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder, bool forShard, const std::function<bool()>& stopped)
    : folder_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  // Some cluster file systems have no locks, which is no reason to refuse the work.
  while (flock(folder_.number(), (forShard ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0 &&
         errno == EWOULDBLOCK && !stopped())
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
}

Ledger::Ledger(const fs::path& folder, const RunHeader& header, const Options& options)
    : figureKeys_(header.figureKeys),
      remarks_(moveOtherTablesAside(folder, header, options)),
      journal_(fileOfRun(folder, kJournalName, options, ""), header, options.resume),
      summary_(fileOfRun(folder, "summary", options)) {
  const std::string_view mark = header.namesAreAscii ? "" : kUtf8Mark;
  std::string figures;
  for (const std::string& key : figureKeys_) figures += csvText(key) + ',';
  summary_.write(std::format(
      "{}{},width_px,height_px,pixel_width_um,pixel_height_um,{}outputs,notices,error\n", mark,
      kPlaceColumns, figures));
  if (header.hasObjects)
    objects_.emplace(fileOfRun(folder, "objects", options))
        .write(std::format("{}{}", mark, ObjectTable::csvHeader()));
}

void Ledger::add(const PageOutcome& outcome) {
  journal_.add(outcome);
  summary_.write(summaryRow(outcome, figureKeys_));
  if (objects_) objects_->write(outcome.objectRows);
}

void Ledger::finish() {
  summary_.commit();
  if (objects_) objects_->commit();
  journal_.finish();
}

}  // namespace limen
