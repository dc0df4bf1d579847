#include "core/batch/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/batch/output_names.hpp"
#include "core/engine/engine.hpp"
#include "core/errors.hpp"
#include "core/files/csv.hpp"
#include "core/files/list_images.hpp"
#include "core/files/whole_file.hpp"
#include "core/objects/object_table.hpp"
#include "core/recipe/recipe_json.hpp"

namespace limen {
namespace {

namespace fs = std::filesystem;
using Reporter = std::function<void(const PageOutcome&)>;

std::vector<fs::path> expand(const std::vector<fs::path>& inputs, const Reporter& report) {
  std::vector<fs::path> files;
  std::set<fs::path> seen;
  std::error_code ignored;
  for (const fs::path& input : inputs) {
    try {
      for (const fs::path& file :
           fs::is_directory(input, ignored) ? imagesIn(input) : std::vector{input}) {
        if (seen.insert(fs::absolute(file, ignored).lexically_normal()).second)
          files.push_back(file);
      }
    } catch (const FileError& error) {
      report({input, error.what()});
    }
  }
  return files;
}

class Batch {
 public:
  Batch(const BatchJob& job, std::vector<Port> wanted, Engine engine,
        const std::vector<fs::path>& files)
      : job_(job),
        wanted_(std::move(wanted)),
        engine_(std::move(engine)),
        names_(job.folder, files) {
    // Run again from a saved image, the recipe saves the same outputs.
    Recipe carried = job.recipe;
    if (!job.save.empty()) carried.results = job.save;
    recipeJson_ = toJson(carried);
  }

  void runFile(const fs::path& input, std::size_t filesAfter, const Reporter& report) {
    std::optional<ImageFile> file;
    int page = 0;
    do {
      PageOutcome outcome{input};
      try {
        if (!file) file.emplace(input);
        outcome.page = page + 1;
        outcome.pageCount = file->pageCount();
        runPage(file->read(page), outcome, (filesAfter + 1) * outcome.pageCount - outcome.page);
      } catch (const FileError& error) {
        outcome.error = error.what();
      } catch (const std::exception&) {
        outcome.error =
            fmt::format("cannot process '{}': {}", input.string(), describeCurrentException());
      }
      report(outcome);
    } while (file && ++page < file->pageCount());
  }

  std::string finish() {
    if (table_) writeAtomically(job_.folder / "objects.csv", ObjectTable::csvHeader() + *table_);
    const std::string processor = engine_.backend().description();
    if (engine_.backend().memory() == Memory::Device)
      return fmt::format("on the GPU ({})", processor);
    if (job_.backend == BackendChoice::Cpu) return fmt::format("on the CPU ({})", processor);
    std::string reason = engine_.fallbackReason();
    if (reason.empty() && (triedCuda_ || !cudaDriverInstalled())) reason = whyNoCuda().value_or("");
    return fmt::format("on the CPU ({}), because {}", processor,
                       reason.empty() ? "that is sooner done than starting the GPU" : reason);
  }

 private:
  void runPage(const Page& page, PageOutcome& outcome, std::size_t pagesLeft) {
    const Source source(page.image);
    std::vector<Output> outputs;
    std::string objects;
    const bool hadFallenBack = !engine_.fallbackReason().empty();
    const RunResult run = engine_.resiliently([&] {
      RunResult result = computeRepeatedly(source);
      outputs.clear();
      objects.clear();
      for (std::size_t i = 0; i < wanted_.size(); ++i) {
        outputs.push_back(Output::of(result.values[i], engine_.backend(), job_.format,
                                     {page.info.pixelSize, recipeJson_}));
        if (result.values[i].kind == Kind::Labels)
          objects += ObjectTable::of(result.values[i], engine_.backend(), page.info.pixelSize)
                         .csvRows(fmt::format("{},{},,{}", csvText(outcome.input.string()),
                                              outcome.page, wanted_[i].stage));
      }
      return result;
    });

    outcome.info = page.info;
    outcome.notices = page.info.notices;
    if (!hadFallenBack && !engine_.fallbackReason().empty())
      outcome.notices.push_back("Carrying on with the CPU, because " + engine_.fallbackReason() +
                                ".");
    describe(run, outcome);
    write(outputs, outcome);
    if (!objects.empty()) table_ = table_.value_or("") + objects;
    considerCuda(run.milliseconds * job_.repeat, page.image.bytes(), pagesLeft);
  }

  RunResult computeRepeatedly(const Source& source) {
    RunResult run;
    std::vector<double> times;
    for (int i = 0; i < job_.repeat; ++i) {
      run = {};  // Returns the last run's buffers to the pool.
      run = engine_.run(job_.recipe, source, wanted_, {.advise = i == job_.repeat - 1});
      times.push_back(run.milliseconds);
    }
    std::sort(times.begin(), times.end());
    run.milliseconds = (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
    return run;
  }

  void describe(const RunResult& run, PageOutcome& outcome) {
    outcome.computedIn = engine_.backend().memory();
    outcome.computeMilliseconds = run.milliseconds;
    for (std::size_t i = 0; i < run.stages.size(); ++i) {
      if (!run.stages[i]) continue;
      for (const Figure& figure : run.stages[i]->figures)
        outcome.figures.emplace_back(fmt::format("{}.{}", job_.recipe.stages[i].id, figure.key),
                                     figure.value);
      for (const Notice& notice : run.stages[i]->notices) outcome.notices.push_back(notice.text);
    }
  }

  void write(const std::vector<Output>& outputs, PageOutcome& outcome) {
    const std::string page = outcome.pageCount > 1 ? fmt::format(".p{:03}", outcome.page) : "";
    std::vector<std::string> endings;
    for (std::size_t i = 0; i < outputs.size(); ++i)
      endings.push_back(page + "." + job_.recipe.nameOf(wanted_[i]) +
                        extensionOf(outputs[i].format));
    outcome.outputs = names_.claim(outcome.input, endings);
    for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i].write(outcome.outputs[i]);
  }

  /// `auto` starts on the CPU, and moves once the work that is left would repay starting the GPU.
  void considerCuda(double cpuMilliseconds, std::size_t imageBytes, std::size_t pagesLeft) {
    constexpr double kStartUpMilliseconds = 1000;
    constexpr double kBytesCopiedPerMillisecond = 3e6;
    if (job_.backend != BackendChoice::Auto || triedCuda_) return;
    const double savedPerPage =
        cpuMilliseconds - static_cast<double>(imageBytes) / kBytesCopiedPerMillisecond;
    savedSoFar_ += savedPerPage;
    // Believing no more than ten times what was seen keeps one slow page from deciding.
    if (std::min(savedPerPage * static_cast<double>(pagesLeft), 10 * savedSoFar_) <
        kStartUpMilliseconds)
      return;
    triedCuda_ = true;
    if (!whyNoCuda())
      engine_ = Engine(makeCudaBackend(), {.mayFallBack = true, .fallbackThreads = job_.threads});
  }

  const BatchJob& job_;
  std::vector<Port> wanted_;
  Engine engine_;
  OutputNames names_;
  std::string recipeJson_;
  std::optional<std::string> table_;
  double savedSoFar_ = 0;
  bool triedCuda_ = false;
};

}  // namespace

std::string runBatch(const BatchJob& job, const Reporter& report) {
  job.recipe.check();
  std::vector<Port> wanted =
      job.recipe.portsNamed(job.save.empty() ? job.recipe.results : job.save);
  if (wanted.empty()) throw UsageError("the recipe has no stages, so there is nothing to save");
  if (job.backend == BackendChoice::Cuda) {
    if (const auto reason = whyNoCuda())
      throw UsageError(fmt::format("CUDA cannot be used: {}. Use --backend cpu or auto", *reason));
  }
  prepareFolder(job.folder);
  const std::vector<fs::path> files = expand(job.inputs, report);
  Batch batch(
      job, std::move(wanted),
      Engine(job.backend == BackendChoice::Cuda ? makeCudaBackend() : makeCpuBackend(job.threads)),
      files);
  for (std::size_t i = 0; i < files.size(); ++i)
    batch.runFile(files[i], files.size() - i - 1, report);
  return batch.finish();
}

}  // namespace limen
