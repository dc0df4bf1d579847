#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace limen {

/// The values on the two sides of a level.
struct TwoClasses {
  struct Class {
    double count = 0;
    double sum = 0;
    double squares = 0;

    void add(double value, double times) {
      count += times;
      sum += times * value;
      squares += times * value * value;
    }
    double mean() const { return sum / count; }
    double scatter() const { return std::max(squares - sum * mean(), 0.0); }
  };

  Class dark;
  Class bright;

  /// Of the finite values.
  static TwoClasses of(std::span<const double> values, double level) {
    TwoClasses classes;
    for (const double value : values) {
      if (std::isfinite(value)) (value > level ? classes.bright : classes.dark).add(value, 1);
    }
    return classes;
  }

  double brightShare() const { return bright.count / (dark.count + bright.count); }
  double gap() const { return bright.mean() - dark.mean(); }
  /// About the classes' own means.
  double deviation() const {
    return std::sqrt((dark.scatter() + bright.scatter()) / (dark.count + bright.count));
  }
  /// Otsu's level leaves normal noise less than 2.7 deviations apart, and other noise less than 5.
  bool areApartBy(double deviations) const { return gap() >= deviations * deviation(); }
  bool areClearlyApart() const { return areApartBy(5); }
};

}  // namespace limen
