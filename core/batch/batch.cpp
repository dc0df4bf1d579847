#include "core/batch/batch.hpp"

#include <sys/stat.h>
#include <chrono>
#include <format>

#include "core/batch/earlier_results.hpp"
#include "core/batch/in_order.hpp"
#include "core/batch/ledger.hpp"
#include "core/batch/page_runner.hpp"
#include "core/batch/references.hpp"
#include "core/errors.hpp"
#include "core/files/csv.hpp"
#include "core/files/whole_file.hpp"
#include "core/recipe/recipe_json.hpp"
#include "core/stable_hash.hpp"
#include "core/text.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;

RunHeader headerOf(const BatchPlan& plan, const std::vector<InputFile>& files) {
  const BatchJob& job = plan.job;
  const PixelSize size = job.pixelSize.value_or(PixelSize{});
  RunHeader header{
      plan.recipe.name,
      stableHash(toJson({{}, plan.recipe.stages, {}})),
      stableHash(std::format("{} {} {} {} {}", plan.recipeJson, extensionOf(job.format),
                             joined(job.outlines, ","), size.x, size.y)),
      0,
      plan.figureKeys(),
      plan.savesObjects()};
  for (const InputFile& file : files) {
    header.inputs = stableHash(file.path + '\0', header.inputs);
    header.namesAreAscii = header.namesAreAscii && isAscii(file.path);
  }
  return header;
}

std::string versionOf(const fs::path& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return std::format("{} {} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

/// Hands out a shard's pages in order, with the outcomes of those that need no work.
class PageQueue {
 public:
  PageQueue(const BatchJob& job, const std::vector<InputFile>& files,
            const std::vector<std::uint64_t>& orders, Journal& journal)
      : job_(job), files_(files), orders_(orders), journal_(journal), references_(job) {}

  std::optional<PageTask> next() {
    if (current_.page >= current_.pageCount && started_ == files_.size()) return std::nullopt;
    PageTask task;
    if (current_.page >= current_.pageCount) start(task);
    if (!current_.error.empty()) return PageTask{current_};
    ++current_.page;
    if (std::optional<PageOutcome> outcome = kept(current_.page))
      return PageTask{std::move(*outcome)};
    task.outcome = current_;
    task.file = &files_[started_ - 1];
    task.reference = reference_;
    task.pagesLeft =
        static_cast<double>(files_.size() - started_ + 1) * current_.pageCount - current_.page;
    return task;
  }

 private:
  void start(PageTask& task) {
    const InputFile& file = files_[started_];
    current_ = {.input = file.path, .order = orders_[started_], .error = file.error};
    ++started_;
    try {
      if (!file.error.empty()) return;
      reference_ = references_.of(file);
      current_.stamp = stableHash(
          std::format("{} {} {}", file.base, versionOf(file.path), versionOf(reference_)));
      const std::optional<PageOutcome> first = kept(1);
      if (!first) task.opened = std::make_unique<ImageFile>(file.path);
      current_.pageCount = first ? first->pageCount : task.opened->pageCount();
    } catch (const std::exception&) {
      current_.error = describeFailureOf(file.path);
    }
  }

  std::optional<PageOutcome> kept(int page) {
    std::optional<PageOutcome> earlier = journal_.find(current_.input, page);
    const auto isThere = [this](const PageOutcome::File& output) {
      std::error_code ignored;
      return file_size(job_.folder / output.name, ignored) == output.bytes;
    };
    if (!earlier || !earlier->error.empty() || earlier->stamp != current_.stamp ||
        !std::ranges::all_of(earlier->outputs, isThere))
      return std::nullopt;
    earlier->order = current_.order;
    return earlier;
  }

  const BatchJob& job_;
  const std::vector<InputFile>& files_;
  const std::vector<std::uint64_t>& orders_;
  Journal& journal_;
  References references_;
  std::size_t started_ = 0;
  PageOutcome current_;
  fs::path reference_;
};

class ProgressMeter {
 public:
  explicit ProgressMeter(std::size_t files) : files_(static_cast<double>(files)) {}

  Progress after(const PageOutcome& outcome) {
    const double step = 1.0 / std::max(outcome.pageCount, 1) / files_;
    share_ = std::min(share_ + step, 1.0);
    // Pages that were kept say nothing about the pace.
    worked_ += outcome.computedIn ? step : 0;
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    return {share_, seconds > 0.5 && worked_ > 0 ? std::optional(seconds / worked_ * (1 - share_))
                                                 : std::nullopt};
  }

 private:
  double files_;
  double share_ = 0;
  double worked_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Pages run side by side. With fewer pages than threads, each gets several.
int workersFor(const std::vector<InputFile>& files, int threads) {
  int pages = static_cast<int>(std::min<std::size_t>(files.size(), threads));
  for (auto file = files.begin(); pages < threads && file != files.end(); ++file) {
    try {
      pages += ImageFile(file->path).pageCount() - 1;
    } catch (const FileError&) {
      continue;  // It is reported in its turn.
    }
  }
  return std::clamp(pages, 1, threads);
}

/// Leaves a shard's own files, and returns their places among all.
std::vector<std::uint64_t> takeShare(std::vector<InputFile>& files, Shard shard) {
  std::vector<std::uint64_t> orders;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!belongsTo(files[i], shard)) continue;
    std::swap(files[orders.size()], files[i]);
    orders.push_back(i);
  }
  files.resize(orders.size());
  return orders;
}

}  // namespace

std::string Progress::timeLeft() const {
  if (!secondsLeft) return {};
  if (*secondsLeft < 90) return std::format("{:.0f} s left", std::ceil(*secondsLeft));
  return *secondsLeft < 90 * 60 ? std::format("{:.0f} min left", *secondsLeft / 60)
                                : std::format("{:.1f} h left", *secondsLeft / 3600);
}

BatchSummary runBatch(const BatchJob& job, const PageReporter& report,
                      const std::function<bool()>& stopped) {
  const BatchPlan plan(job);
  prepareFolder(job.folder);
  const FolderLock lock(job.folder, job.shard.has_value(), stopped);
  std::vector<InputFile> files = listInputs(plan, stopped);
  const RunHeader header = headerOf(plan, files);
  const std::vector<std::uint64_t> orders = takeShare(files, job.shard.value_or(Shard{}));
  if (stopped()) return {.stopped = true};
  if (!job.overwrite) refuseToReplaceOthers(plan, files);

  Ledger ledger(job.folder, header, {job.shard, job.resume, job.overwrite});
  const int threads = job.threads > 0 ? job.threads : availableCores();
  const int count = workersFor(files, threads);
  ProcessorChoice choice(job, count, threads);
  PixelBudget budget;
  std::vector<PageRunner> workers;
  workers.reserve(count);
  for (int i = 0; i < count; ++i) workers.emplace_back(plan, choice, budget, stopped);

  BatchSummary summary{.remarks = ledger.remarks()};
  PageQueue queue(job, files, orders, ledger.journal());
  ProgressMeter meter(files.size());
  runInOrder(
      workers, [&] { return stopped() ? std::nullopt : queue.next(); },
      [&](const PageOutcome& outcome) {
        if (stopped() && !outcome.error.empty()) return;
        ledger.add(outcome);
        int& whole = outcome.computedIn ? summary.done : summary.kept;
        ++(outcome.error.empty() ? whole : summary.failed);
        report(outcome, meter.after(outcome));
      });
  summary.stopped = stopped();
  if (!summary.stopped) ledger.finish();
  summary.where = choice.description();
  return summary;
}

}  // namespace limen
