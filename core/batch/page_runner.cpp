#include "core/batch/page_runner.hpp"

#include <algorithm>
#include <format>

#include "core/errors.hpp"
#include "core/files/atomic_file.hpp"
#include "core/files/csv.hpp"
#include "core/files/whole_file.hpp"
#include "core/objects/object_table.hpp"

namespace limen {

/// All on the host.
struct PageRunner::Products {
  PageOutcome outcome;
  std::vector<std::pair<std::string, Output>> images{};
  std::vector<std::pair<std::string, std::string>> outlines{};
};

namespace {

void describeRun(const Recipe& recipe, const RunResult& run, PageOutcome& outcome) {
  outcome.computeMilliseconds = run.milliseconds;
  outcome.notices = outcome.info.notices;
  for (std::size_t i = 0; i < run.stages.size(); ++i) {
    if (!run.stages[i]) continue;
    for (const Figure& figure : run.stages[i]->figures)
      outcome.figures.push_back(
          {recipe.stages[i].nameOf(figure.key), figure.value, std::string(figure.word)});
    for (const Notice& notice : run.stages[i]->notices) outcome.notices.push_back(notice.text);
  }
}

}  // namespace

std::string describeFailureOf(const std::string& input) try {
  throw;
} catch (const FileError& error) {
  return error.what();
} catch (const std::exception&) {
  return std::format("cannot process '{}': {}", input, describeCurrentException());
}

PageOutcome PageRunner::operator()(PageTask task) {
  if (task.file == nullptr) return std::move(task.outcome);
  PageOutcome failure = task.outcome;
  try {
    run(task);
    return std::move(task.outcome);
  } catch (const std::exception&) {
    engine_.reset();
    failure.error = describeFailureOf(failure.input);
    if (failure.pageCount > 1)
      failure.error = std::format("page {}: {}", failure.page, failure.error);
    return failure;
  }
}

void PageRunner::run(PageTask& task) {
  if (task.opened || openedFor_ != task.file)
    opened_ = task.opened ? std::move(task.opened) : std::make_unique<ImageFile>(task.file->path);
  openedFor_ = task.file;
  const bool gpu = choice_.prefersGpu();
  Engine& engine = engine_ && (engine_->backend().memory() == Memory::Device) == gpu
                       ? *engine_
                       : engine_.emplace(choice_.makeEngine(gpu));

  engine.backend().expectManySizes();

  std::optional<PixelBudget::Claim> claim;
  const Page page =
      opened_->read(task.outcome.page - 1, [&](Size size, PixelType type, int channels) {
        claim.emplace(budget_, size.pixels());
        if (stopped_()) throw std::runtime_error("stopped");
        return engine.resiliently(
            [&] { return engine.backend().allocateOnHost(size, type, channels); });
      });
  task.outcome.info = page.info;
  if (plan_.job.pixelSize) task.outcome.info.pixelSize = plan_.job.pixelSize;
  if (stopped_()) throw std::runtime_error("stopped");

  const Source source(page.image, task.reference.empty()
                                      ? Image()
                                      : readReference(task.reference, task.outcome.page - 1));
  const Products products = engine.resiliently([&] { return compute(engine, source, task); });
  if (!engine.fallbackReason().empty()) choice_.leaveGpu(engine.fallbackReason());
  save(products, task);
  if (!gpu) choice_.consider(task.outcome.computeMilliseconds, page.image.bytes(), task.pagesLeft);
  // Its idle buffers would outlast the claim.
  if (page.image.pixels() > PixelBudget::kPixels / 8) engine_.reset();
}

RunResult PageRunner::computeRepeatedly(Engine& engine, const Source& source) const {
  RunResult run;
  std::vector<double> times;
  for (int left = plan_.job.repeat; left > 0; --left) {
    if (stopped_()) throw std::runtime_error("stopped");
    run = {};  // Returns the last run's buffers to the pool.
    run = engine.run(plan_.recipe, source, plan_.wanted, {.advise = left == 1});
    times.push_back(run.milliseconds);
  }
  std::ranges::sort(times);
  run.milliseconds = (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
  return run;
}

PageRunner::Products PageRunner::compute(Engine& engine, const Source& source,
                                         const PageTask& task) const {
  const RunResult run = computeRepeatedly(engine, source);
  Products products{task.outcome};
  PageOutcome& outcome = products.outcome;
  outcome.computedIn = engine.backend().memory();
  describeRun(plan_.recipe, run, outcome);
  for (std::size_t i = 0; i < plan_.wanted.size(); ++i) {
    const auto nameWith = [&](std::string_view extension) {
      return plan_.outputName(task.file->base, outcome.pageCount > 1 ? outcome.page : 0,
                              plan_.wanted[i], extension);
    };
    const Output output = Output::of(run.values[i], engine.backend(), plan_.job.format,
                                     {outcome.info.pixelSize, plan_.recipeJson});
    products.images.emplace_back(nameWith(extensionOf(output.format)), output);
    if (run.values[i].kind != Kind::Labels) continue;
    const ObjectTable table =
        ObjectTable::of(run.values[i], engine.backend(), outcome.info.pixelSize);
    outcome.objectRows +=
        table.csvRows(csvPlace(outcome.input, outcome.page, outcome.info.position) + ',' +
                      csvText(plan_.wanted[i].stage));
    for (const std::string& form : plan_.job.outlines)
      products.outlines.emplace_back(
          nameWith('.' + form), form == "svg" ? table.svg(outcome.info.size) : table.geoJson());
  }
  return products;
}

void PageRunner::save(const Products& products, PageTask& task) const {
  const std::filesystem::path& folder = plan_.job.folder;
  if (const auto inner = std::filesystem::path(task.file->base).parent_path(); !inner.empty())
    prepareFolder(folder / inner);
  task.outcome = products.outcome;
  for (const auto& [name, output] : products.images) {
    output.write(folder / name);
    task.outcome.outputs.push_back({name, file_size(folder / name)});
  }
  for (const auto& [name, text] : products.outlines) {
    AtomicFile file(folder / name);
    file.write(text);
    file.commit();
    task.outcome.outputs.push_back({name, text.size()});
  }
}

}  // namespace limen
