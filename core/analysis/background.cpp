#include "core/analysis/background.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/analysis/evidence.hpp"
#include "core/analysis/levels.hpp"

namespace limen {
namespace {

constexpr int kDegree = Surface::kDegree;
constexpr int kTerms = (kDegree + 1) * (kDegree + 2) / 2;

/// Gaussian elimination. Each row ends with its right-hand side, which becomes the solution.
void solveInPlace(std::array<std::array<double, kTerms + 1>, kTerms>& rows, int size) {
  for (int pivot = 0; pivot < size; ++pivot) {
    for (int row = 0; row < size; ++row) {
      const double factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
      for (int column = pivot; column <= kTerms; ++column)
        rows[row][column] -= factor * rows[pivot][column];
    }
  }
  for (int row = 0; row < size; ++row) rows[row][kTerms] /= rows[row][row];
}

/// Fits the samples again and again, each time without those that stand out on the objects' side.
/// The degree rises slowly, so that the surface has no chance to bend into the objects.
class RobustFit {
 public:
  RobustFit(const Samples& samples, double objectSide)
      : samples_(samples),
        fit_{Surface(samples.image), 0, 0, samples},
        kept_(samples.values.size()) {
    constexpr int kRounds = 5;
    for (std::size_t i = 0; i < kept_.size(); ++i)
      kept_[i] = std::isfinite(samples.values[i]) ? 1 : 0;
    for (int column = 0; column < samples.grid.size.width; ++column) {
      columns_.push_back(samples.xOf(column));
      columnPowers_.push_back(powersOf(Surface::placeOf(columns_.back(), fit_.surface.stepX)));
    }
    for (int degree = 1; degree <= kDegree; ++degree) {
      for (int round = 0; round < kRounds; ++round) {
        fitKept(degree);
        reject(objectSide, round < 2 ? 1 : 3);
      }
    }
  }

  const BackgroundFit& fit() const { return fit_; }

 private:
  using Powers = std::array<double, 2 * kDegree + 1>;

  static Powers powersOf(double place) {
    Powers powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * place;
    return powers;
  }

  /// Least squares. On a grid, its sums can be taken along the rows first.
  void fitKept(int degree) {
    std::array<Powers, 2 * kDegree + 1> moments{};
    std::array<Powers, kDegree + 1> valueMoments{};
    for (int row = 0, sample = 0; row < samples_.grid.size.height; ++row) {
      Powers along{};
      Powers valuesAlong{};
      for (const Powers& powers : columnPowers_) {
        const double weight = kept_[sample];
        const double value = weight > 0 ? samples_.values[sample] : 0;
        ++sample;
        for (int i = 0; i <= 2 * kDegree; ++i) along[i] += weight * powers[i];
        for (int i = 0; i <= kDegree; ++i) valuesAlong[i] += value * powers[i];
      }
      const Powers down = powersOf(Surface::placeOf(samples_.yOf(row), fit_.surface.stepY));
      for (int j = 0; j <= 2 * kDegree; ++j) {
        for (int i = 0; i <= 2 * kDegree; ++i) moments[i][j] += along[i] * down[j];
        for (int i = 0; i <= kDegree; ++i) valueMoments[i][j] += valuesAlong[i] * down[j];
      }
    }
    solve(degree, moments, valueMoments);
  }

  void solve(int degree, std::span<const Powers> moments, std::span<const Powers> valueMoments) {
    std::vector<std::pair<int, int>> terms;
    for (int total = 0; total <= degree; ++total) {
      for (int i = 0; i <= total; ++i) terms.emplace_back(i, total - i);
    }
    const auto size = static_cast<int>(terms.size());
    std::array<std::array<double, kTerms + 1>, kTerms> rows{};
    for (int row = 0; row < size; ++row) {
      const auto [i, j] = terms[row];
      for (int column = 0; column < size; ++column)
        rows[row][column] = moments[i + terms[column].first][j + terms[column].second];
      // Keeps the surface level where the samples do not decide its shape.
      rows[row][row] += row == 0 ? 1e-9 : 1e-3;
      rows[row][kTerms] = valueMoments[i][j];
    }
    solveInPlace(rows, size);
    for (int row = 0; row < size; ++row)
      fit_.surface.coefficients[terms[row].first][terms[row].second] =
          static_cast<float>(rows[row][kTerms]);
  }

  /// The noise is measured on the side that has no objects.
  void reject(double objectSide, double deviations) {
    const Surface surface = fit_.surface;
    double* fitted = fit_.at.values.data();
    for (int row = 0; row < samples_.grid.size.height; ++row) {
      const int y = samples_.yOf(row);
      for (const int x : columns_) *fitted++ = surface.at(x, y);
    }
    std::vector<double> heights(kept_.size());
    std::vector<double> depths(kept_.size());
    std::size_t sunken = 0;
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      heights[i] = objectSide * (samples_.values[i] - fit_.at.values[i]);
      depths[sunken] = -heights[i];
      sunken += heights[i] <= 0 ? 1 : 0;
    }
    depths.resize(sunken);
    constexpr double kDeviationsPerMedian = 1.48;
    fit_.noise =
        std::max(kDeviationsPerMedian * medianOf(std::move(depths)), samples_.resolution / 2);
    const double noise = fit_.noise;
    double near = 0;
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      kept_[i] = static_cast<int>(heights[i] <= deviations * noise) &
                 static_cast<int>(heights[i] >= -4 * noise);
      near += static_cast<int>(std::abs(heights[i]) <= 2 * noise);
    }
    fit_.share = near / static_cast<double>(kept_.size());
  }

  const Samples& samples_;
  BackgroundFit fit_;
  std::vector<double> kept_;
  std::vector<int> columns_;
  std::vector<Powers> columnPowers_;
};

Image withoutObjects(Backend& backend, const Image& gray, int radius, Foreground objects) {
  const bool bright = objects == Foreground::Bright;
  Filters& filters = backend.filters();
  // Without a margin, light that fades toward the frame would be taken for an object there.
  const Image framed =
      filters.crop(gray, {-radius, -radius, gray.width + 2 * radius, gray.height + 2 * radius});
  const Image shrunk = filters.extreme(framed, radius, bright ? Extreme::Least : Extreme::Greatest);
  return filters.crop(filters.extreme(shrunk, radius, bright ? Extreme::Greatest : Extreme::Least),
                      {radius, radius, gray.width, gray.height});
}

/// Most of a window is background, so the objects are the longer tail about its mean.
Foreground sideOfDetail(Backend& backend, const Image& gray, int radius) {
  Filters& filters = backend.filters();
  const Image whole = asWholeNumbers(backend, gray);
  const int middle = binCountOf(whole.type) / 2;
  const Image detail =
      filters.flatten(whole, filters.mean(whole, radius), {false, static_cast<float>(middle)});
  double skew = 0;
  double offset = -middle;
  for (const std::uint64_t count : backend.histogram(detail).counts) {
    skew += static_cast<double>(count) * offset * offset * offset;
    ++offset;
  }
  return skew < 0 ? Foreground::Dark : Foreground::Bright;
}

}  // namespace

BackgroundFit BackgroundFit::of(const Samples& samples) {
  const BackgroundFit below = RobustFit(samples, 1).fit();
  const BackgroundFit above = RobustFit(samples, -1).fit();
  // The background is where the samples crowd more closely.
  return below.share * above.noise >= above.share * below.noise ? below : above;
}

WindowBackground WindowBackground::of(Backend& backend, const Image& gray,
                                      std::optional<int> radius,
                                      std::optional<Foreground> objects) {
  const int widest = std::clamp(std::max(gray.width, gray.height) / 24, 15, kMaxWindowRadius);
  WindowBackground found{{}, radius.value_or(widest)};
  found.objects = objects ? *objects : sideOfDetail(backend, gray, found.radius);
  found.image = withoutObjects(backend, gray, found.radius, found.objects);
  if (radius) return found;

  const Samples samples = Samples::of(backend, gray, 32);
  const Image flat =
      backend.filters().flatten(gray, found.image, {false, static_cast<float>(samples.mean())});
  constexpr double kRadiiPerWindow = 6;
  const double needed =
      kRadiiPerWindow * typicalRadius(backend, backend.otsu(flat, {}, found.objects).mask);
  found.radius = std::clamp(static_cast<int>(needed), 15, widest);
  if (found.radius < widest)
    found.image = withoutObjects(backend, gray, found.radius, found.objects);
  return found;
}

}  // namespace limen
