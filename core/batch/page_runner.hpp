#pragma once

#include "core/batch/inputs.hpp"
#include "core/batch/processors.hpp"

namespace limen {

struct PageTask {
  /// Says which page it is. If there is no `file`, it is complete already.
  PageOutcome outcome;
  const InputFile* file = nullptr;
  /// The file, if it is open already.
  std::unique_ptr<ImageFile> opened{};
  std::filesystem::path reference{};
  double pagesLeft = 0;
};

/// One worker of a batch: decodes, computes and saves a page at a time.
class PageRunner {
 public:
  PageRunner(const BatchPlan& plan, ProcessorChoice& choice, PixelBudget& budget,
             const std::function<bool()>& stopped)
      : plan_(plan), choice_(choice), budget_(budget), stopped_(stopped) {}

  /// A failure goes into the outcome.
  PageOutcome operator()(PageTask task);

 private:
  struct Products;

  void run(PageTask& task);
  RunResult computeRepeatedly(Engine& engine, const Source& source) const;
  Products compute(Engine& engine, const Source& source, const PageTask& task) const;
  void save(const Products& products, PageTask& task) const;

  const BatchPlan& plan_;
  ProcessorChoice& choice_;
  PixelBudget& budget_;
  const std::function<bool()>& stopped_;
  std::optional<Engine> engine_;
  /// Kept for the next page of a stack.
  const InputFile* openedFor_ = nullptr;
  std::unique_ptr<ImageFile> opened_;
};

/// Why an input failed, from the exception in flight.
std::string describeFailureOf(const std::string& input);

}  // namespace limen
