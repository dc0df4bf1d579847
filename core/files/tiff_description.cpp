#include "core/files/tiff_description.hpp"

#include <glib.h>
#include <algorithm>
#include <charconv>
#include <map>
#include <memory>
#include <sstream>
#include <utility>

#include "core/files/formats.hpp"

namespace limen {
namespace {

using Fields = std::map<std::string, std::string>;

template <class Number>
Number numberIn(const std::string& text, Number fallback) {
  std::from_chars(text.data(), text.data() + text.size(), fallback);
  return fallback;
}

int countIn(const std::string& text) { return std::clamp(numberIn(text, 1), 1, kMaxPages); }

std::optional<PixelSize> omePixelSizeIn(Fields& pixels) {
  const auto along = [&](const std::string& axis) {
    const double size = numberIn(pixels["PhysicalSize" + axis], 0.0);
    const std::string& unit = pixels["PhysicalSize" + axis + "Unit"];
    return makePixelSize(size, size, unit.empty() ? "um" : unit, "OME");
  };
  std::optional<PixelSize> size = along("X");
  if (const auto down = along("Y"); size && down && down->unit == size->unit) size->y = down->y;
  return size;
}

}  // namespace

class TiffDescription::OmeReader {
 public:
  OmeReader(TiffDescription& into, std::string_view xml, std::string_view fileName)
      : into_(into), fileName_(fileName) {
    GMarkupParser parser{};
    parser.start_element = [](GMarkupParseContext*, const gchar* element, const gchar** names,
                              const gchar** values, gpointer reader, GError**) {
      Fields fields;
      for (; *names != nullptr; ++names, ++values) fields[*names] = *values;
      const std::string_view name(element);
      static_cast<OmeReader*>(reader)->start(name.substr(name.find(':') + 1), fields);
    };
    parser.text = [](GMarkupParseContext*, const gchar* text, gsize length, gpointer reader,
                     GError**) { static_cast<OmeReader*>(reader)->take({text, length}); };
    const std::unique_ptr<GMarkupParseContext, decltype(&g_markup_parse_context_free)> context(
        g_markup_parse_context_new(&parser, GMarkupParseFlags{}, this, nullptr),
        g_markup_parse_context_free);
    g_markup_parse_context_parse(context.get(), xml.data(), static_cast<gssize>(xml.size()),
                                 nullptr);
    std::ranges::stable_sort(into_.spans_, {}, &Span::firstPage);
  }

 private:
  void start(std::string_view element, Fields& fields) {
    namedFile_.reset();
    if (element == "OME") uuid_ = fields["UUID"];
    if (element == "Pixels") addSeries(fields);
    if (into_.series_.empty()) return;
    if (element == "Channel") addChannel(fields);
    if (element == "TiffData") addSpan(fields);
    if (element == "UUID") namedFile_ = fields["FileName"];
  }

  /// A UUID says which file of a set the last span is in.
  void take(std::string_view text) {
    const std::optional<std::string> name = std::exchange(namedFile_, std::nullopt);
    if (name && *name != fileName_ && (uuid_.empty() || text != uuid_) && !into_.spans_.empty())
      into_.spans_.pop_back();
  }

  void addSeries(Fields& pixels) {
    Series series{
        "CZT", countIn(pixels["SizeC"]), countIn(pixels["SizeZ"]), countIn(pixels["SizeT"]),
        {},    omePixelSizeIn(pixels)};
    const std::string& order = pixels["DimensionOrder"];
    if (order.starts_with("XY") && std::ranges::is_permutation(order.substr(2), series.order))
      series.order = order.substr(2);
    // Unless a span says otherwise, a series follows the one before.
    const int first =
        into_.spans_.empty()
            ? 0
            : std::min(into_.spans_.back().firstPage + into_.spans_.back().count, kMaxPages);
    into_.spans_.push_back({into_.series_.size(), first, 0, series.planes()});
    into_.series_.push_back(std::move(series));
    spanIsAssumed_ = true;
  }

  void addChannel(Fields& channel) {
    Series& series = into_.series_.back();
    // The colours of an RGB page count as channels.
    if (series.channelNames.empty())
      series.channels = std::max(series.channels / countIn(channel["SamplesPerPixel"]), 1);
    if (spanIsAssumed_ && !into_.spans_.empty()) into_.spans_.back().count = series.planes();
    series.channelNames.push_back(channel["Name"]);
  }

  void addSpan(Fields& data) {
    if (std::exchange(spanIsAssumed_, false) && !into_.spans_.empty()) into_.spans_.pop_back();
    const Series& series = into_.series_.back();
    std::int64_t plane = 0;
    for (auto axis = series.order.rbegin(); axis != series.order.rend(); ++axis)
      plane = plane * series.sizeAlong(*axis) +
              std::clamp(numberIn(data[std::string("First") + *axis], 0), 0,
                         series.sizeAlong(*axis) - 1);
    const int count = data.contains("PlaneCount") || data.contains("IFD")
                          ? countIn(data["PlaneCount"])
                          : series.planes();
    into_.spans_.push_back({into_.series_.size() - 1,
                            std::clamp(numberIn(data["IFD"], 0), 0, kMaxPages),
                            static_cast<int>(std::min<std::int64_t>(plane, INT32_MAX / 2)), count});
  }

  TiffDescription& into_;
  std::string_view fileName_;
  std::string uuid_;
  std::optional<std::string> namedFile_;
  bool spanIsAssumed_ = false;
};

TiffDescription::TiffDescription(std::string_view text, std::string_view fileName) {
  if (text.starts_with("ImageJ=")) {
    readImageJ(text);
  } else if (text.contains("OME")) {
    const OmeReader reader(*this, text, fileName);
  }
}

void TiffDescription::readImageJ(std::string_view text) {
  Fields fields;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t equals = line.find('=');
    if (equals != std::string::npos) fields[line.substr(0, equals)] = line.substr(equals + 1);
  }
  constexpr double kSignedOffset = 32768;
  const bool isSigned = fields["cf"] == "0" && numberIn(fields["c0"], 0.0) == -kSignedOffset &&
                        numberIn(fields["c1"], 0.0) == 1;
  fromImageJ = true;
  images = std::max(numberIn(fields["images"], 1), 1);
  unit = fields["unit"];
  offset = isSigned ? kSignedOffset : 0;
  series_.push_back(
      {"CZT", countIn(fields["channels"]), countIn(fields["slices"]), countIn(fields["frames"])});
  spans_.push_back({0, 0, 0, series_[0].planes()});
}

int TiffDescription::Series::sizeAlong(char axis) const {
  if (axis == 'C') return channels;
  return axis == 'Z' ? slices : frames;
}

int TiffDescription::Series::planes() const {
  return static_cast<int>(
      std::min<std::int64_t>(std::int64_t{channels} * slices * frames, kMaxPages));
}

const TiffDescription::Span* TiffDescription::spanOf(int page) const {
  const auto after = std::ranges::upper_bound(spans_, page, {}, &Span::firstPage);
  return after != spans_.begin() && page - after[-1].firstPage < after[-1].count ? &after[-1]
                                                                                 : nullptr;
}

Position TiffDescription::positionOf(int page) const {
  const Span* span = spanOf(page);
  if (span == nullptr) return {};
  const Series& series = series_[span->series];
  std::map<char, int> places;
  int rest = span->firstPlane + page - span->firstPage;
  for (const char axis : series.order) {
    places[axis] = rest % series.sizeAlong(axis);
    rest /= series.sizeAlong(axis);
  }
  const auto numbered = [&](char axis) {
    return series.sizeAlong(axis) > 1 ? places[axis] + 1 : 0;
  };
  std::string channel =
      places['C'] < std::ssize(series.channelNames) ? series.channelNames[places['C']] : "";
  if (channel.empty() && series.channels > 1) channel = std::to_string(numbered('C'));
  return {series_.size() > 1 ? static_cast<int>(span->series) + 1 : 0, channel, numbered('Z'),
          numbered('T')};
}

std::optional<PixelSize> TiffDescription::omePixelSizeOf(int page) const {
  const Span* span = spanOf(page);
  if (span == nullptr && series_.size() != 1) return std::nullopt;
  return series_[span != nullptr ? span->series : 0].pixelSize;
}

}  // namespace limen
