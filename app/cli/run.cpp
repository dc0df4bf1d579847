// limen run and limen merge.

#include <unistd.h>

#include <malloc.h>
#include <atomic>
#include <chrono>
#include <csignal>
#include <format>
#include <print>

#include "app/cli/commands.hpp"
#include "app/cli/json_lines.hpp"
#include "core/batch/merge.hpp"
#include "core/text.hpp"

namespace limen::cli {
namespace {

std::atomic<bool>& interrupted() {
  static std::atomic<bool> flag = false;
  return flag;
}

/// The first signal asks for a clean stop. A second one ends the program.
void catchInterrupts() {
  interrupted() = false;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted() = true; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Past a limit on the size of files, a write should fail as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

/// Decoders free their buffers after each file, and fresh memory is slow to touch.
void keepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 16 << 20);
}

Json jsonOfPage(const PageOutcome& outcome, const std::filesystem::path& folder) {
  Json line{{"input", outcome.input},
            {"page", outcome.page},
            {"width", outcome.info.size.width},
            {"height", outcome.info.size.height},
            {"backend", nullptr},
            {"pixel_size", jsonOf(outcome.info.pixelSize)},
            {"values", Json::object()},
            {"outputs", Json::array()},
            {"notices", outcome.notices},
            {"compute_ms", outcome.computeMilliseconds}};
  if (outcome.computedIn) line["backend"] = outcome.computedIn == Memory::Host ? "cpu" : "cuda";
  if (!outcome.computedIn) line["kept"] = true;
  for (const auto& [key, value, word] : outcome.figures)
    line["values"][key] = word.empty() ? jsonOf(value) : Json(word);
  for (const PageOutcome::File& output : outcome.outputs)
    line["outputs"].push_back(folder / output.name);
  const Position& position = outcome.info.position;
  if (!position.channel.empty()) line["channel"] = position.channel;
  for (const auto& [key, number] :
       {std::pair("series", position.series), {"z", position.z}, {"time", position.time}}) {
    if (number > 0) line[key] = number;
  }
  return line;
}

void printPage(const PageOutcome& outcome, const std::filesystem::path& folder) {
  std::string line = outcome.input;
  if (outcome.pageCount > 1) line += std::format(" page {}", outcome.page);
  const char* separator = " ->";
  for (const PageOutcome::File& output : outcome.outputs)
    line += std::format("{} {}", std::exchange(separator, ","), (folder / output.name).string());
  for (const auto& [key, value, word] : outcome.figures) {
    const std::string number = std::isnan(value) ? "none" : exactNumber(value);
    line += std::format("  {}={}", key, word.empty() ? number : word);
  }
  for (const std::string& notice : outcome.notices) line += "\n  " + notice;
  std::println(stderr, "{}", line);
}

/// The last line of a terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void clear() {
    if (std::exchange(shown_, false)) std::fputs("\r\033[K", stderr);
  }

  void show(Progress progress) {
    constexpr int kWidth = 30;
    shown_ = isatty(STDERR_FILENO) != 0;
    if (!shown_) return;
    std::print(stderr, "[{:<{}}] {:3.0f}%  {}",
               std::string(std::lround(kWidth * progress.share), '#'), kWidth, 100 * progress.share,
               progress.timeLeft());
  }

 private:
  bool shown_ = false;
};

ExitStatus conclude(const BatchSummary& summary, const std::string& whatWasDone) {
  std::vector<std::string> sentences;
  if (summary.done > 0) sentences.push_back(std::format("{} {}.", summary.done, whatWasDone));
  if (summary.kept > 0) sentences.push_back(std::format("{} kept from before.", summary.kept));
  if (summary.failed > 0) sentences.push_back(std::format("{} failed.", summary.failed));
  if (summary.stopped)
    sentences.emplace_back("Stopped: to do the rest and write the tables, add --resume.");
  sentences.insert(sentences.end(), summary.remarks.begin(), summary.remarks.end());
  std::println(stderr, "{}",
               sentences.empty() ? "There was nothing to do." : joined(sentences, " "));
  if (summary.stopped) return kInterrupted;
  return summary.failed == 0 ? kAllDone : kSomeFailed;
}

}  // namespace

ExitStatus run(const BatchJob& job, bool json) {
  catchInterrupts();
  keepFreedMemory();
  ProgressBar bar;
  const auto report = [&](const PageOutcome& outcome, Progress progress) {
    bar.clear();
    if (!outcome.error.empty()) {
      reportFailure(outcome.input, outcome.error, json);
    } else if (json) {
      printLine(jsonOfPage(outcome, job.folder));
    } else if (outcome.computedIn) {
      printPage(outcome, job.folder);
    }
    bar.show(progress);
  };
  const BatchSummary summary = runBatch(job, report, [] { return interrupted().load(); });
  bar.clear();
  return conclude(summary, "done " + summary.where);
}

ExitStatus merge(const std::vector<std::filesystem::path>& folders,
                 const std::filesystem::path& into) {
  return conclude(mergeShards(folders, into),
                  std::format("merged into {}", (into / "summary.csv").string()));
}

}  // namespace limen::cli
