#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/loops/team.hpp"
#include "kernels/rules/background.hpp"
#include "kernels/rules/gray.hpp"
#include "kernels/rules/numbers.hpp"

namespace limen::loops {

/// Fits a grid of samples again and again, each time without those that stand out on the objects'
/// side. The degree rises slowly, so that the surface has no chance to bend into the objects.
class RobustFit {
 public:
  template <class Team>
  LIMEN_HD SurfaceFit run(Team& team, const ImageView& source, GrayRule rule, double objectSide) {
    constexpr int kRounds = 5;
    const Size grid{std::min(+kSide, source.width), std::min(+kSide, source.height)};
    sample(team, source, rule, grid);
    const double resolution = source.type == PixelType::F32 ? 0 : 1;
    double noise = 0;
    for (int degree = 1; degree <= kDegree; ++degree) {
      for (int round = 0; round < kRounds; ++round) {
        sumMoments(team, grid, degree);
        solve(team, degree);
        evaluate(team, grid, objectSide);
        // The noise is measured on the side that has no objects.
        constexpr double kDeviationsPerMedian = 1.48;
        noise = std::max(kDeviationsPerMedian * medianDepth(team, grid), resolution / 2);
        const double highest = (round < 2 ? 1 : 3) * noise;
        team.forEach(countOf(grid), [&](int i) {
          keep(i, heightOf(i, objectSide) <= highest && heightOf(i, objectSide) >= -4 * noise);
        });
      }
    }
    const int near = team.reduce(
        countOf(grid), [&](int i) { return std::abs(heightOf(i, 1)) <= 2 * noise ? 1 : 0; });
    const double mean = meanOfFitted(team, grid);
    return {surface_, static_cast<float>(resolution > 0 ? std::round(mean) : mean), noise,
            1.0 * near / countOf(grid)};
  }

 private:
  static constexpr int kSide = SurfaceFit::kSide;
  static constexpr int kDegree = Surface::kDegree;
  static constexpr int kTerms = (kDegree + 1) * (kDegree + 2) / 2;
  static constexpr int kPowers = 2 * kDegree + 1;
  /// Sums along a row are taken three at a time: of the weights' powers, then of the values'.
  static constexpr int kSums = kPowers + 6;
  static constexpr std::uint32_t kNoDepth = ~0U;

  /// The powers of x and y in each term.
  struct Term {
    int x, y;
  };

  LIMEN_HD static int countOf(Size grid) { return grid.width * grid.height; }
  LIMEN_HD double heightOf(int i, double side) const {
    return side * (double{values_[i]} - fitted_[i]);
  }
  LIMEN_HD void keep(int i, bool kept) {
    kept_[0][i] = kept ? 1 : 0;
    kept_[1][i] = kept ? values_[i] : 0;
  }

  template <class Team>
  LIMEN_HD void sample(Team& team, const ImageView& source, GrayRule rule, Size grid) {
    const Surface level(source.size());
    if (team.leads()) surface_ = level;
    team.forEach(2 * kSide, [&](int index) {
      const int axis = index / kSide;
      const int i = index % kSide;
      const double step =
          axis == 0 ? 1.0 * source.width / grid.width : 1.0 * source.height / grid.height;
      places_[axis][i] = static_cast<int>(step / 2 + i * step);
      const double place =
          Surface::placeOf(places_[axis][i], axis == 0 ? level.stepX : level.stepY);
      powers_[axis][i][0] = 1;
      for (int power = 1; power < kPowers; ++power)
        powers_[axis][i][power] = powers_[axis][i][power - 1] * place;
    });
    team.forEach(kDegree + 1, [&](int total) {
      for (int x = 0; x <= total; ++x) terms_[total * (total + 1) / 2 + x] = {x, total - x};
    });
    team.forEach(kDigits, [&](int digit) { digits_[digit] = 0; });
    team.forEach(countOf(grid), [&](int i) {
      const int x = places_[0][i % grid.width];
      const int y = places_[1][i / grid.width];
      const auto read = [&](auto type) {
        const auto* pixel = source.row<decltype(type)>(y) + std::int64_t{x} * source.channels;
        values_[i] = source.channels == 1 ? pixel[0] : rule(pixel[0], pixel[1], pixel[2]);
      };
      source.type == PixelType::U8    ? read(std::uint8_t{})
      : source.type == PixelType::U16 ? read(std::uint16_t{})
                                      : read(float{});
      keep(i, std::isfinite(values_[i]));
    });
  }

  /// The sums of least squares. On a grid, they can be taken along the rows first.
  template <class Team>
  LIMEN_HD void sumMoments(Team& team, Size grid, int degree) {
    team.forEach(kSums / 3 * grid.height, [&](int index) {
      const int first = index % (kSums / 3) * 3;
      const int row = index / (kSums / 3);
      if (first < kPowers ? first > 2 * degree : first - kPowers > degree) return;
      const float* kept = kept_[first / kPowers] + std::ptrdiff_t{row} * grid.width;
      double sums[3]{};
      for (int column = 0; column < grid.width; ++column) {
        LIMEN_FLAT
        for (int i = 0; i < 3; ++i)
          sums[i] += kept[column] * powers_[0][column][first % kPowers + i];
      }
      LIMEN_FLAT
      for (int i = 0; i < 3; ++i) alongRows_[row][first + i] = sums[i];
    });
    const int size = termsUpTo(degree);
    team.forEach(size * (kTerms + 1), [&](int index) {
      const int equation = index / (kTerms + 1);
      const int column = index % (kTerms + 1);
      if (column > size) return;
      const Term other = column < size ? terms_[column] : Term{kPowers, 0};
      const Term both{terms_[equation].x + other.x, terms_[equation].y + other.y};
      double sum = 0;
      for (int row = 0; row < grid.height; ++row)
        sum += alongRows_[row][both.x] * powers_[1][row][both.y];
      // Keeps the surface level where the samples do not decide its shape.
      const double damping = equation == 0 ? 1e-9 : 1e-3;
      equations_[0][equation][column] = column == equation ? sum + damping : sum;
    });
  }

  LIMEN_HD static int termsUpTo(int degree) { return (degree + 1) * (degree + 2) / 2; }

  /// Gaussian elimination. Each equation ends with its right-hand side.
  template <class Team>
  LIMEN_HD void solve(Team& team, int degree) {
    const int size = termsUpTo(degree);
    for (int pivot = 0; pivot < size; ++pivot) {
      const auto& from = equations_[pivot % 2];
      team.forEach(size * (kTerms + 1), [&](int index) {
        const int row = index / (kTerms + 1);
        const int column = index % (kTerms + 1);
        if (column > size) return;
        const bool changes = row != pivot && column >= pivot;
        equations_[1 - pivot % 2][row][column] =
            from[row][column] -
            (changes ? from[row][pivot] / from[pivot][pivot] * from[pivot][column] : 0);
      });
    }
    team.forEach(size, [&](int row) {
      const double* solved = equations_[size % 2][row];
      surface_.coefficients[terms_[row].x][terms_[row].y] =
          static_cast<float>(solved[size] / solved[row]);
    });
  }

  template <class Team>
  LIMEN_HD void evaluate(Team& team, Size grid, double objectSide) {
    const Surface surface = surface_;
    team.forEach(countOf(grid), [&](int i) {
      fitted_[i] = surface.at(places_[0][i % grid.width], places_[1][i / grid.width]);
      const double height = heightOf(i, objectSide);
      const auto depth = static_cast<float>(std::abs(height));
      depths_[i] = height <= 0 && depth < kInfinity ? bitCast<std::uint32_t>(depth) : kNoDepth;
    });
  }

  /// Finds its bits a byte at a time, or gives 0 if there are no depths.
  template <class Team>
  LIMEN_HD float medianDepth(Team& team, Size grid) {
    Middle middle{0, static_cast<std::uint32_t>(team.reduce(
                         countOf(grid), [&](int i) { return depths_[i] != kNoDepth ? 1 : 0; }))};
    if (middle.rank == 0) return 0;
    middle.rank /= 2;
    for (int shift = 24; shift >= 0; shift -= 8) {
      team.forEach(countOf(grid), [&](int i) {
        const std::uint32_t digit = (depths_[i] >> shift) - (middle.bits >> shift);
        if (digit < kDigits) team.increment(digits_[digit]);
      });
      team.accumulate(
          kDigits, [&](int digit) { return digits_[digit]; },
          [&](std::uint32_t digit, std::uint32_t upTo) {
            const std::uint32_t before = upTo - std::exchange(digits_[digit], 0);
            if (before <= middle.rank && middle.rank < upTo)
              middle_ = {middle.bits | digit << shift, middle.rank - before};
          });
      middle = middle_;
    }
    return bitCast<float>(middle.bits);
  }

  template <class Team>
  LIMEN_HD double meanOfFitted(Team& team, Size grid) {
    team.forEach(grid.height, [&](int row) {
      double sum = 0;
      for (int column = 0; column < grid.width; ++column) sum += fitted_[row * grid.width + column];
      alongRows_[row][0] = sum;
    });
    double sum = 0;
    for (int row = 0; row < grid.height; ++row) sum += alongRows_[row][0];
    return std::isfinite(sum) ? sum / countOf(grid) : 0;
  }

  static constexpr int kDigits = 256;

  /// The known bits of the median, and its rank among the depths that share them.
  struct Middle {
    std::uint32_t bits, rank;
  };

  Surface surface_;
  Term terms_[kTerms];
  int places_[2][kSide];
  double powers_[2][kSide][kPowers];
  float values_[kSide * kSide];
  float fitted_[kSide * kSide];
  /// Each sample's weight, which is 0 or 1, and its value times that.
  float kept_[2][kSide * kSide];
  std::uint32_t depths_[kSide * kSide];
  double alongRows_[kSide][kSums];
  double equations_[2][kTerms][kTerms + 1];
  std::uint32_t digits_[kDigits];
  Middle middle_;
};

/// One team takes the objects to be bright, and another dark.
struct FitEachSide {
  using Scratch = RobustFit;

  ImageView source;
  GrayRule rule;
  SurfaceFit* fits;

  template <class Team>
  LIMEN_HD void operator()(Team& team, RobustFit& fit, int side) const {
    const SurfaceFit found = fit.run(team, source, rule, side == 0 ? 1 : -1);
    if (team.leads()) fits[side] = found;
  }
};

/// The background is where the samples crowd more closely.
struct KeepCloserFit {
  SurfaceFit* fits;

  LIMEN_HD void operator()(int /*unused*/, int /*unused*/) const {
    if (fits[0].share * fits[1].noise < fits[1].share * fits[0].noise) fits[0] = fits[1];
  }
};

}  // namespace limen::loops
