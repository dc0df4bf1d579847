#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/loops/sampled_axis.hpp"
#include "kernels/loops/team.hpp"
#include "kernels/rules/gray.hpp"
#include "kernels/rules/numbers.hpp"

namespace limen::loops {

/// A grid of samples over an image.
struct SampledImage {
  ImageView source;
  GrayRule rule;
  SampledAxis across{source.width};
  SampledAxis down{source.height};

  /// Calls `visit(row, value)` for a few samples of a column.
  template <int Rows, class Visit>
  LIMEN_HD void read(int column, int firstRow, Visit visit) const {
    const auto readAs = [&]<class T>(T) {
      const auto pixelAt = [&](int i) {
        return source.row<T>(down.placeOf(firstRow + i)) + across.placeOf(column) * source.channels;
      };
      float values[Rows];
      LIMEN_FLAT
      for (int i = 0; i < Rows; ++i) values[i] = *pixelAt(i);
      for (int i = 0; i < Rows; ++i) {
        const T* rgb = pixelAt(i);
        visit(firstRow + i, source.channels == 1 ? values[i] : rule(rgb[0], rgb[1], rgb[2]));
      }
    };
    if (source.type == PixelType::F32) return readAs(float{});
    source.type == PixelType::U8 ? readAs(std::uint8_t{}) : readAs(std::uint16_t{});
  }
};

/// Moves a surface toward the samples that lie near it, round after round. With orthogonal terms,
/// that nears the least-squares fit to them and has no equations to solve. The degree rises slowly,
/// so that the surface has no chance to bend into the objects.
class RobustFit {
 public:
  /// `side` is 1 if the objects are bright, and -1 if they are dark.
  template <class Team>
  LIMEN_HD SurfaceFit run(Team& team, const SampledImage& image, float side) {
    const bool whole = image.source.type != PixelType::F32;
    const float leastNoise = whole ? 0.5F : 1e-30F;
    sample(team, image, side);
    startLevel(team, leastNoise, image.source.pixels() >= kCells);
    for (int round = 0; round < kRounds; ++round) {
      const Round plan = planOf(round);
      const float noise = noise_;
      sumBands(team, noise, plan.highest);
      team.forEachInGroups(termsUpTo(plan.degree) + 1, [&](auto& helpers, int task) {
        task == 0 ? followNoise(helpers, leastNoise) : moveTerm(helpers, task - 1, noise, plan);
      });
    }
    const Surface surface = asPowers(team, image, side);
    const int near = team.reduce(kSamples, [&](int i) {
      const float fitted =
          surface.at(image.across.placeOf(i % kSide), image.down.placeOf(i / kSide));
      return std::abs(side * values_[i] - fitted) <= 2 * noise_ ? 1 : 0;
    });
    const float mean = side * weights_[0][0];
    return {surface, whole ? std::round(mean) : mean, noise_, static_cast<float>(near) / kSamples};
  }

 private:
  static constexpr int kSide = SurfaceFit::kSide;
  static constexpr int kSamples = kSide * kSide;
  static constexpr int kOrders = SampledAxis::kOrders;
  static constexpr int kBandRows = 4;
  static constexpr int kBands = kSide / kBandRows;
  static constexpr int kCells = kBands * kBands;
  static constexpr int kRounds = 24;
  /// Samples count as background down to this many deviations below the surface.
  static constexpr float kDeepest = 8;
  static constexpr float kUnitsPerNoise = 0x1p17F;
  static constexpr float kMostNoise = 1e34F;

  /// The orders of the two polynomials whose product it is.
  struct Term {
    int across, down;
  };

  struct Round {
    int degree;
    /// How many deviations above the surface a sample may be. Few let it sink below the objects.
    float highest;
    /// Overshooting, and going on as before, make up for the samples that are left out.
    float stride, momentum;
  };

  LIMEN_HD static Round planOf(int round) {
    const int degree = 1 + int{round >= 4} + int{round >= 8} + int{round >= 16};
    const float highest = round < 3 || (round >= 8 && round < 14) ? 1 : 3;
    return round + 1 < kRounds ? Round{degree, highest, 1.75F, 0.2F} : Round{degree, highest, 1, 0};
  }

  /// One word counts samples, and those of them that are special.
  LIMEN_HD static int countTwice(bool special) { return special ? 1 + (1 << 16) : 1; }
  LIMEN_HD static std::pair<int, int> bothCounts(int word) { return {word & 0xFFFF, word >> 16}; }

  LIMEN_HD static int termsUpTo(int degree) { return (degree + 1) * (degree + 2) / 2; }

  template <class Team>
  LIMEN_HD void sample(Team& team, const SampledImage& image, float side) {
    constexpr int kRows = 2;
    team.forEach(kSamples / kRows, [&](int index) {
      const int i = index % kSide;
      image.read<kRows>(i, index / kSide * kRows,
                        [&](int row, float value) { values_[row * kSide + i] = side * value; });
      const int order = index / kSide;
      if (order >= kOrders) return;
      across_[order][i] = image.across.polynomial(order, i);
      down_[i][order] = image.down.polynomial(order, i);
      if (i < kOrders) weights_[order][i] = moves_[order][i] = 0;
      if (i <= order) terms_[termsUpTo(order - 1) + i] = {i, order - i};
    });
  }

  /// The surface starts level above an eighth of the samples, and takes all up to three quarters
  /// for noise. A finite sample from each cell of the grid is enough to find those.
  template <class Team>
  LIMEN_HD void startLevel(Team& team, float leastNoise, bool mayHoldObjects) {
    team.forEach(kCells, [&](int cell) {
      const float* corner =
          &values_[(cell / kBands * kSide + cell % kBands) * std::ptrdiff_t{kBandRows}];
      float chosen = kNaN;
      for (int i = 0; i < kBandRows * kBandRows && !std::isfinite(chosen); ++i)
        chosen = corner[i / kBandRows * kSide + i % kBandRows];
      cells_[cell] = std::isfinite(chosen) ? chosen : kNaN;
      if (cell < 3) quantiles_[cell] = 0;
    });
    team.forEachInGroups(kCells, [&](auto& helpers, int cell) {
      const float own = cells_[cell];
      const int counts = helpers.reduce(kCells, [&](int i) {
        const bool isBefore = cells_[i] < own || (cells_[i] == own && i < cell);
        return std::isnan(cells_[i]) ? 0 : countTwice(isBefore);
      });
      if (!helpers.leads() || std::isnan(own)) return;
      const auto [finite, rank] = bothCounts(counts);
      if (rank == finite / 8) quantiles_[0] = own;
      if (rank == finite * 3 / 8) quantiles_[1] = own;
      if (rank == finite * 3 / 4) quantiles_[2] = own;
    });
    team.forEach(1, [&](int /*unused*/) {
      weights_[0][0] = quantiles_[0];
      const float narrow = quantiles_[1] - quantiles_[0];
      const float wide = quantiles_[2] - quantiles_[0];
      // Noise makes `wide` 2.2 times `narrow`, and a slope 2.5 times.
      const bool spansAnObject = mayHoldObjects && wide > 3 * narrow;
      noise_ = std::clamp(spansAnObject ? 2 * narrow : wide, leastNoise, +kMostNoise);
    });
  }

  /// For a few samples of a column: their heights times each polynomial of the row, and how many
  /// are below the surface, and of those how many are within the median depth of normal noise.
  template <class Team>
  LIMEN_HD void sumBands(Team& team, float noise, float highest) {
    constexpr float kMedianDepth = 0.6745F;
    team.forEach(kBands * kSide + 1, [&](int index) {
      if (index == kBands * kSide) {
        unitsPerValue_ = kUnitsPerNoise / noise;
        return;
      }
      const int column = index % kSide;
      float factors[kOrders]{};
      LIMEN_FLAT
      for (int j = 0; j < kOrders; ++j) {
        LIMEN_FLAT
        for (int i = 0; i + j < kOrders; ++i) factors[j] += weights_[i][j] * across_[i][column];
      }
      float sums[kOrders]{};
      int depths = 0;
      LIMEN_FLAT
      for (int step = 0; step < kBandRows; ++step) {
        const int row = index / kSide * kBandRows + step;
        float height = values_[row * kSide + column];
        LIMEN_FLAT
        for (int j = 0; j < kOrders; ++j) height -= factors[j] * down_[row][j];
        const float kept = height <= highest * noise && height >= -kDeepest * noise ? height : 0;
        LIMEN_FLAT
        for (int j = 0; j < kOrders; ++j) sums[j] += kept * down_[row][j];
        if (height <= 0) depths += countTwice(height >= -kMedianDepth * noise);
      }
      LIMEN_FLAT
      for (int j = 0; j < kOrders; ++j) ofBands_[j][index] = sums[j];
      depths_[index] = depths;
    });
  }

  /// The noise is measured on the side that has no objects.
  template <class Helpers>
  LIMEN_HD void followNoise(Helpers& helpers, float leastNoise) {
    const int depths = helpers.reduce(kSide, [&](int column) { return sumDown(depths_, column); });
    if (!helpers.leads()) return;
    const auto [below, shallow] = bothCounts(depths);
    const float change =
        std::min(static_cast<float>(below + 2) / static_cast<float>(2 * shallow + 1), 2.0F);
    noise_ = std::clamp(noise_ * change, leastNoise, +kMostNoise);
  }

  /// The columns are added as whole numbers, so that their order does not matter.
  template <class Helpers>
  LIMEN_HD void moveTerm(Helpers& helpers, int term, float noise, Round plan) {
    const int i = terms_[term].across;
    const int j = terms_[term].down;
    const int units = helpers.reduce(kSide, [&](int column) {
      return static_cast<int>(sumDown(ofBands_[j], column) * across_[i][column] * unitsPerValue_);
    });
    if (!helpers.leads()) return;
    const float pull = static_cast<float>(units) / (kUnitsPerNoise * kSamples) * noise;
    moves_[i][j] = plan.momentum * moves_[i][j] + plan.stride * pull;
    weights_[i][j] += moves_[i][j];
  }

  template <class T>
  LIMEN_HD static T sumDown(const T* ofBands, int column) {
    T sum = ofBands[column];
    LIMEN_FLAT
    for (int band = 1; band < kBands; ++band) sum += ofBands[band * kSide + column];
    return sum;
  }

  template <class Team>
  LIMEN_HD Surface asPowers(Team& team, const SampledImage& image, float side) {
    team.forEach(kOrders * kOrders, [&](int index) {
      const int x = index / kOrders;
      const int y = index % kOrders;
      float sum = 0;
      LIMEN_FLAT
      for (int i = 0; i < kOrders; ++i) {
        LIMEN_FLAT
        for (int j = 0; i + j < kOrders; ++j)
          sum += weights_[i][j] * image.across.powers[i][x] * image.down.powers[j][y];
      }
      surface_.coefficients[x][y] = side * sum;
      if (index > 0) return;
      surface_.across = image.across.scale;
      surface_.down = image.down.scale;
    });
    return surface_;
  }

  Term terms_[kOrders * (kOrders + 1) / 2];
  float across_[kOrders][kSide];
  alignas(16) float down_[kSide][kOrders];
  /// Turned over if need be, so that the objects are above the background.
  float values_[kSamples];
  alignas(16) float cells_[kCells];
  float quantiles_[3];
  /// Of each product of a polynomial across and one down.
  alignas(16) float weights_[kOrders][kOrders];
  float moves_[kOrders][kOrders];
  float noise_;
  float unitsPerValue_;
  float ofBands_[kOrders][kBands * kSide];
  int depths_[kBands * kSide];
  Surface surface_;
};

/// One team takes the objects to be bright, and another dark.
struct FitEachSide {
  static constexpr int kThreads = kTeamThreads;
  using Scratch = RobustFit;

  SampledImage image;
  SurfaceFits* fits;

  template <class Team>
  LIMEN_HD void operator()(Team& team, RobustFit& fit, int side) const {
    const SurfaceFit found = fit.run(team, image, side == 0 ? 1 : -1);
    if (team.leads()) fits->ofSide[side] = found;
  }
};

}  // namespace limen::loops
