#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// docs/arithmetic.md, written out as plainly as possible. It shares no code with the kernels.

namespace reference {

/// Bits in a pixel; 32 is float.
using Depth = int;

struct Grid {
  int width = 0;
  int height = 0;
  std::vector<double> values;

  Grid() = default;
  Grid(int gridWidth, int gridHeight)
      : width(gridWidth), height(gridHeight), values(static_cast<std::size_t>(width) * height) {}

  bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }
  double& operator()(int x, int y) { return values[static_cast<std::size_t>(y) * width + x]; }
  double operator()(int x, int y) const { return values[static_cast<std::size_t>(y) * width + x]; }
};

struct Sobel {
  int aperture;
  bool l2;
};

struct Gradient {
  Grid gx;
  Grid gy;
  Grid magnitude;  ///< Squared for L2.
};

struct Object {
  std::int64_t area, sumX, sumY, left, top, right, bottom;
};

Grid gray(const std::vector<Grid>& channels, const std::string& weights, Depth depth);
std::vector<double> gaussianTaps(double sigma, int size, Depth depth);
Grid blur(const Grid& image, double sigma, int size, Depth depth);
Gradient gradient(const Grid& image, Sobel sobel, Depth depth);
Grid thin(const Gradient& gradient);
double automaticHigh(const Grid& ridges, Sobel sobel, Depth depth);
Grid hysteresis(const Grid& ridges, Sobel sobel, double low, double high);

/// The greatest value present in the lower class, or nothing if there is no split.
std::optional<double> otsu(const std::vector<double>& values, Depth depth);
Grid mask(const Grid& image, std::optional<double> level, bool bright);
std::vector<double> tileValues(const Grid& image, int size, int column, int row);

Grid label(const Grid& mask, bool diagonals, std::vector<Object>& objects);

}  // namespace reference
