#include "ui/model/parameter_scale.hpp"

#include <cmath>
#include <numeric>

namespace limen::ui {

namespace {

Range rangeOfMeasurement(const Measurement& measurement, Size size, Range values) {
  using enum Measurement::Unit;
  const double largeArea = static_cast<double>(size.pixels()) / 10;
  if (measurement.unit == Area) return {0, largeArea};
  if (measurement.unit == Degrees) return {-90, 90};
  if (measurement.unit != None) return {0, 1.0 * std::max(size.width, size.height)};
  if (measurement.member == &Measures::sum) return {0, largeArea * values.high};
  return measurement.key.ends_with("intensity") ? values : Range{0, 1};
}

}  // namespace

ParameterScale::ParameterScale(const Session& session, const Stage& stage, std::size_t parameter)
    : parameter_(&stage.type->parameters[parameter]),
      range_{parameter_->minimum, parameter_->maximum},
      whole_(parameter_->whole) {
  if (parameter_->scale == Scale::Fixed) {
    if (range_.high > 20 * parameter_->initial.value_or(0)) curve_ = 3;
    return;
  }
  const Scale scale = parameter_->scale;
  const Survey::Entry* input =
      session.survey().find(stage.inputs[scale == Scale::Measured ? 1 : 0].stage);
  range_ = input != nullptr ? input->range : Range{0, 255};
  if (input == nullptr) return;
  whole_ = input->value.image.type <= PixelType::U16;
  if (scale == Scale::PixelSteps)
    range_ = {(range_.low - range_.high) / 8, (range_.high - range_.low) / 8};
  if (scale >= Scale::Columns) {
    const Size size = input->value.image.size();
    const double filter =
        scale == Scale::Measured ? stage.settings[stage.parameterIndex("filter")].value_or(0) : 0;
    const Measurement& measured = measurements()[std::max(static_cast<int>(filter) - 1, 0)];
    range_ = rangeOfMeasurement(measured, size, range_);
    if (scale <= Scale::Rows) range_.high = scale == Scale::Rows ? size.height : size.width;
    if (scale > Scale::Rows && measured.unit == Measurement::Unit::Area) curve_ = 3;
    whole_ = measured.unit == Measurement::Unit::Area;
  } else if (const auto* ridges = std::get_if<Magnitudes>(&input->value.detail)) {
    constexpr double kHeadroom = 1.5;
    if (parameter_->scale == Scale::GradientValues)
      range_.high *= kHeadroom / ridges->sobel.scale();
    whole_ = ridges->source != PixelType::F32;
  }
}

double ParameterScale::valueAt(double share) const {
  return tidy(range_.low + std::pow(share, curve_) * (range_.high - range_.low));
}

double ParameterScale::shareOf(double value) const {
  return std::pow(std::clamp((value - range_.low) / (range_.high - range_.low), 0.0, 1.0),
                  1 / curve_);
}

double ParameterScale::tidy(double value) const {
  value = std::clamp(value, parameter_->minimum, parameter_->maximum);
  if (parameter_->odd) return value < 0.5 ? 0 : 2 * std::floor(value / 2) + 1;
  if (whole_) return std::round(value) + 0.0;
  const double span = curve_ > 1 ? std::max(value, 1.0) : range_.high - range_.low;
  const double step = std::pow(10, std::floor(std::log10(span)) - (curve_ > 1 ? 1 : 2));
  // Through text, so that it is the number that one would type.
  return QString::number(std::round(value / step) * step + 0.0, 'g', 12).toDouble();
}

std::vector<Setting> ParameterScale::sweepAround(double current) const {
  std::vector<Setting> settings(parameter_->choices.size());
  std::ranges::iota(settings, 0);
  if (parameter_->isChoice()) return settings;
  constexpr int kEachSide = 4;
  const double step = parameter_->scale == Scale::Fixed && curve_ > 1 ? 0.035 : 0.07;
  const int below = std::clamp(static_cast<int>(shareOf(current) / step), 0, kEachSide);
  for (int i = -below; i <= 2 * kEachSide - below; ++i) {
    const double value = i == 0 ? current : valueAt(std::min(shareOf(current) + i * step, 1.0));
    if (settings.empty() || value > settings.back()) settings.emplace_back(value);
  }
  return settings;
}

}  // namespace limen::ui
