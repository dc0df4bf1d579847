#include "tests/reference/reference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

namespace reference {
namespace {

__extension__ using Wide = unsigned __int128;

/// Float images round after every operation. Whole numbers are exact in a double.
double rounded(double value, Depth depth) {
  return depth == 32 ? static_cast<float>(value) : value;
}

template <class Rule>
Grid generate(const Grid& like, Rule rule) {
  Grid result(like.width, like.height);
  for (int y = 0; y < like.height; ++y) {
    for (int x = 0; x < like.width; ++x) result(x, y) = rule(x, y);
  }
  return result;
}

int mirrored(int index, int size) {
  const int period = std::max(2 * size - 2, 1);
  index = std::abs(index) % period;
  return index < size ? index : period - index;
}

/// One Sobel kernel along one axis, from the centre outward, with the border replicated.
Grid sobelPass(const Grid& image, const std::vector<double>& taps, int dx, int dy, Depth depth) {
  const double mirrorSign = taps[0] == 0 ? -1 : 1;
  return generate(image, [&](int x, int y) {
    const auto at = [&](int i) {
      return image(std::clamp(x + i * dx, 0, image.width - 1),
                   std::clamp(y + i * dy, 0, image.height - 1));
    };
    double sum = taps[0] == 0 ? 0 : rounded(taps[0] * at(0), depth);
    for (int i = 1; i < std::ssize(taps); ++i) {
      sum = rounded(sum + rounded(taps[i] * rounded(at(i) + mirrorSign * at(-i), depth), depth),
                    depth);
    }
    return sum;
  });
}

/// Whether a / b > c / d, by comparing continued fractions.
bool exceeds(Wide a, Wide b, Wide c, Wide d) {
  while (a / b == c / d) {
    a %= b;
    c %= d;
    if (a == 0 || c == 0) return a != 0;
    std::swap(a, d);
    std::swap(b, c);
  }
  return a / b > c / d;
}

std::optional<std::int64_t> otsuOfCounts(const std::map<std::int64_t, std::int64_t>& counts) {
  Wide count = 0;
  Wide sum = 0;
  for (const auto& [level, pixels] : counts) {
    count += pixels;
    sum += static_cast<Wide>(level) * pixels;
  }
  std::optional<std::int64_t> best;
  Wide bestTop = 0;
  Wide bestBottom = 1;
  Wide lowCount = 0;
  Wide lowSum = 0;
  for (const auto& [level, pixels] : counts) {
    lowCount += pixels;
    lowSum += static_cast<Wide>(level) * pixels;
    if (lowCount == count) break;
    const Wide gap = (sum - lowSum) * lowCount - lowSum * (count - lowCount);
    if (exceeds(gap * gap, lowCount * (count - lowCount), bestTop, bestBottom)) {
      best = level;
      bestTop = gap * gap;
      bestBottom = lowCount * (count - lowCount);
    }
  }
  return best;
}

/// Visits every pixel that can be reached from one, through pixels that `enter` accepts.
template <class Enter>
void flood(const Grid& grid, int startX, int startY, bool diagonals, Enter enter) {
  std::vector<std::array<int, 2>> pending{{startX, startY}};
  while (!pending.empty()) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    if (!grid.contains(x, y) || !enter(x, y)) continue;
    pending.insert(pending.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
    if (diagonals)
      pending.insert(pending.end(),
                     {{x - 1, y - 1}, {x + 1, y - 1}, {x - 1, y + 1}, {x + 1, y + 1}});
  }
}

}  // namespace

Grid gray(const std::vector<Grid>& channels, const std::string& weights, Depth depth) {
  if (channels.size() == 1 || weights == "red") return channels[0];
  if (weights == "green") return channels[1];
  if (weights == "blue") return channels[2];
  const std::map<std::string, std::array<double, 4>> formulas{{"bt601", {9798, 19235, 3735, 32768}},
                                                              {"bt709", {6966, 23436, 2366, 32768}},
                                                              {"mean", {1, 1, 1, 3}}};
  const std::array<double, 4> w = formulas.at(weights);
  return generate(channels[0], [&](int x, int y) {
    const double exact =
        (w[0] * channels[0](x, y) + w[1] * channels[1](x, y) + w[2] * channels[2](x, y)) / w[3];
    return depth == 32 ? rounded(exact, depth) : std::floor(exact + 0.5);
  });
}

std::vector<double> gaussianTaps(double sigma, int size, Depth depth) {
  if (size == 0) size = static_cast<int>(std::nearbyint((depth == 8 ? 6 : 8) * sigma + 1)) | 1;
  const int radius = size / 2;
  std::vector<double> taps(size);
  double total = 0;
  for (int i = 0; i < size; ++i)
    total += taps[i] = std::exp(-(i - radius) * (i - radius) / (2 * sigma * sigma));
  const double one = depth == 32 ? 1 : std::pow(2, depth);
  double error = 0;
  double left = one;
  for (int i = 0; i < radius; ++i) {
    const double wanted = taps[i] / total * one + error;
    const double tap = depth == 32 ? wanted : std::nearbyint(wanted);
    error = wanted - tap;
    left -= 2 * tap;
    taps[i] = taps[size - 1 - i] = rounded(tap, depth);
  }
  taps[radius] = rounded(left, depth);
  return taps;
}

Grid blur(const Grid& image, double sigma, int size, Depth depth) {
  if (sigma == 0) return image;
  const std::vector<double> taps = gaussianTaps(sigma, size, depth);
  const int radius = static_cast<int>(taps.size()) / 2;
  const auto pass = [&](const Grid& from, int dx, int dy) {
    return generate(from, [&](int x, int y) {
      double sum = 0;
      for (int i = -radius; i <= radius; ++i) {
        const double value =
            from(mirrored(x + i * dx, from.width), mirrored(y + i * dy, from.height));
        if (taps[i + radius] != 0)
          sum = rounded(sum + rounded(taps[i + radius] * value, depth), depth);
      }
      return sum;
    });
  };
  Grid sums = pass(pass(image, 0, 1), 1, 0);
  if (depth == 32) return sums;
  return generate(
      image, [&](int x, int y) { return std::floor(std::ldexp(sums(x, y), -2 * depth) + 0.5); });
}

Gradient gradient(const Grid& image, Sobel sobel, Depth depth) {
  const std::map<int, std::vector<double>> smoothing{
      {3, {2, 1}}, {5, {6, 4, 1}}, {7, {20, 15, 6, 1}}};
  const std::map<int, std::vector<double>> derivative{
      {3, {0, 1}}, {5, {0, 2, 1}}, {7, {0, 5, 4, 1}}};
  const auto filter = [&](const std::vector<double>& down, const std::vector<double>& across) {
    Grid sums = sobelPass(sobelPass(image, down, 0, 1, depth), across, 1, 0, depth);
    if (sobel.aperture == 7) {
      for (double& sum : sums.values)
        sum = depth == 32 ? rounded(sum / 16, depth) : std::nearbyint(sum / 16);
    }
    return sums;
  };
  Gradient result{filter(smoothing.at(sobel.aperture), derivative.at(sobel.aperture)),
                  filter(derivative.at(sobel.aperture), smoothing.at(sobel.aperture)),
                  {}};
  result.magnitude = generate(image, [&](int x, int y) {
    const double gx = result.gx(x, y);
    const double gy = result.gy(x, y);
    const double magnitude = sobel.l2 ? gx * gx + gy * gy : std::abs(gx) + std::abs(gy);
    return std::isfinite(magnitude) ? magnitude : 0;
  });
  return result;
}

Grid thin(const Gradient& gradient) {
  const Grid& all = gradient.magnitude;
  return generate(all, [&](int x, int y) {
    const auto at = [&](int dx, int dy) {
      return all.contains(x + dx, y + dy) ? all(x + dx, y + dy) : 0;
    };
    const double m = at(0, 0);
    const double across = std::abs(gradient.gx(x, y));
    const double down = 32768 * std::abs(gradient.gy(x, y));
    if (down < 13573 * across) return m > at(-1, 0) && m >= at(1, 0) ? m : 0;
    if (down > 79109 * across) return m > at(0, -1) && m >= at(0, 1) ? m : 0;
    const int side = (gradient.gx(x, y) < 0) != (gradient.gy(x, y) < 0) ? 1 : -1;
    return m > at(side, -1) && m > at(-side, 1) ? m : 0;
  });
}

double automaticHigh(const Grid& ridges, Sobel sobel, Depth depth) {
  const auto strength = [&](double stored) { return sobel.l2 ? std::sqrt(stored) : stored; };
  const double peak = strength(std::ranges::max(ridges.values));
  const double scale = depth == 32 && peak > 0 ? std::ldexp(1, 22 - std::ilogb(peak)) : 1;
  std::map<std::int64_t, std::int64_t> counts;
  for (const double stored : ridges.values) {
    if (stored == 0) continue;
    const double level = std::ceil(strength(stored) * scale);
    const double step = std::ldexp(1, std::max(std::ilogb(level) - 12, 0));
    ++counts[static_cast<std::int64_t>(std::ceil(level / step) * step)];
  }
  return static_cast<double>(otsuOfCounts(counts).value_or(0)) / scale *
         (sobel.aperture == 7 ? 16 : 1);
}

Grid hysteresis(const Grid& ridges, Sobel sobel, double low, double high) {
  const auto passes = [&](int x, int y, double threshold) {
    if (sobel.aperture == 7) threshold /= 16;
    return ridges(x, y) > (sobel.l2 ? threshold * threshold : threshold);
  };
  Grid edges(ridges.width, ridges.height);
  const auto enter = [&](int x, int y) {
    if (edges(x, y) != 0 || !passes(x, y, low)) return false;
    edges(x, y) = 255;
    return true;
  };
  for (int y = 0; y < ridges.height; ++y) {
    for (int x = 0; x < ridges.width; ++x) {
      if (passes(x, y, high)) flood(ridges, x, y, true, enter);
    }
  }
  return edges;
}

std::optional<double> otsu(const std::vector<double>& values, Depth depth) {
  std::vector<double> finite;
  std::ranges::copy_if(values, std::back_inserter(finite),
                       [](double value) { return std::isfinite(value); });
  std::ranges::sort(finite);
  if (finite.empty() || finite.front() == finite.back()) return std::nullopt;
  const auto binOf = [&](double value) {
    if (depth != 32) return static_cast<std::int64_t>(value);
    return std::min<std::int64_t>(
        static_cast<std::int64_t>((value - finite.front()) *
                                  (65536 / (finite.back() - finite.front()))),
        65535);
  };
  std::map<std::int64_t, std::int64_t> counts;
  for (const double value : finite) ++counts[binOf(value)];
  const std::int64_t bin = otsuOfCounts(counts).value_or(-1);
  return *std::ranges::find_last_if(finite, [&](double value) {
            return binOf(value) <= bin;
          }).begin();
}

Grid mask(const Grid& image, std::optional<double> level, bool bright) {
  return generate(image, [&](int x, int y) {
    return level && (bright ? image(x, y) > *level : image(x, y) <= *level) ? 255 : 0;
  });
}

std::vector<double> tileValues(const Grid& image, int size, int column, int row) {
  std::vector<double> values;
  for (int y = row * size; y < std::min((row + 1) * size, image.height); ++y) {
    for (int x = column * size; x < std::min((column + 1) * size, image.width); ++x)
      values.push_back(image(x, y));
  }
  return values;
}

Grid label(const Grid& mask, bool diagonals, std::vector<Object>& objects) {
  Grid labels(mask.width, mask.height);
  const auto enter = [&](int x, int y) {
    if (mask(x, y) == 0 || labels(x, y) != 0) return false;
    labels(x, y) = static_cast<double>(objects.size());
    const Object was = objects.back();
    objects.back() = {was.area + 1,
                      was.sumX + x,
                      was.sumY + y,
                      std::min<std::int64_t>(was.left, x),
                      was.top,
                      std::max<std::int64_t>(was.right, x),
                      std::max<std::int64_t>(was.bottom, y)};
    return true;
  };
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      if (mask(x, y) == 0 || labels(x, y) != 0) continue;
      objects.push_back({0, 0, 0, x, y, x, y});
      flood(mask, x, y, diagonals, enter);
    }
  }
  return labels;
}

}  // namespace reference
