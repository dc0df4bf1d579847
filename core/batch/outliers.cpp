#include "core/batch/outliers.hpp"

#include <cmath>
#include <map>

#include "core/analysis/samples.hpp"

namespace limen {

std::vector<const PageOutcome::Number*> outliersAmong(std::span<const PageOutcome> pages) {
  std::map<std::string, std::vector<double>> columns;
  for (const PageOutcome& page : pages) {
    for (const PageOutcome::Number& figure : page.figures)
      columns[figure.key].push_back(figure.value);
  }
  std::vector<const PageOutcome::Number*> found(pages.size());
  for (auto& [key, values] : columns) {
    constexpr std::size_t kFewestToJudgeBy = 5;
    if (values.size() < kFewestToJudgeBy) continue;
    const double usual = medianOf(values);
    for (double& value : values) value = std::abs(value - usual);
    // About 3.5 deviations, and more than a fifth where nearly all agree.
    const double far = std::max(5.2 * medianOf(values), std::abs(usual) / 5);
    for (std::size_t i = 0; i < pages.size(); ++i) {
      const auto own = std::ranges::find(pages[i].figures, key, &PageOutcome::Number::key);
      if (own != pages[i].figures.end() && std::abs(own->value - usual) > far &&
          (found[i] == nullptr || key.ends_with(".count")))
        found[i] = &*own;
    }
  }
  return found;
}

}  // namespace limen
