#pragma once

#include "core/batch/job.hpp"

namespace limen {

/// What a job does to every page.
struct BatchPlan {
  const BatchJob& job;
  /// The job's, with a score at its end if it has a reference and needs one.
  Recipe recipe;
  std::vector<Port> wanted;
  /// For the saved images. Run again from one, the recipe saves the same outputs.
  std::string recipeJson;

  /// Throws UsageError if nothing could succeed.
  explicit BatchPlan(const BatchJob& planned);

  bool savesObjects() const;
  /// Every "stage.figure" that can be reported.
  std::vector<std::string> figureKeys() const;

  /// Such as "plate/a.p001.edges.png", for `base` "plate/a". A page of 0 is a file's only one.
  std::string outputName(const std::string& base, int page, const Port& port,
                         std::string_view extension) const;
  /// Each base that could give an image this name. Case is ignored, as on some file systems.
  std::vector<std::string> basesOf(const std::string& outputName) const;
};

}  // namespace limen
