#pragma once

#include <vector>

#include "ui/model/session.hpp"

namespace limen::ui {

/// The part of a parameter's range that suits the image, spread over a slider.
class ParameterScale {
 public:
  ParameterScale(const Session& session, const Stage& stage, std::size_t parameter);

  /// `share` runs from 0 to 1. The value is round and valid.
  double valueAt(double share) const;
  double shareOf(double value) const;
  /// The nearest value that is round and valid.
  double tidy(double value) const;
  Range range() const { return range_; }

  /// Settings worth comparing with `current`: every choice, or up to nine numbers around it.
  std::vector<Setting> sweepAround(double current) const;

 private:
  const Parameter* parameter_;
  Range range_;
  /// Above 1, small values get more of the slider.
  double curve_ = 1;
  bool whole_;
};

}  // namespace limen::ui
