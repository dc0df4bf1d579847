#include "core/objects/object_table.hpp"

#include <nlohmann/json.hpp>

#include <format>

#include "core/files/csv.hpp"
#include "core/objects/outlines.hpp"

namespace limen {
namespace {

struct Column {
  std::string name;
  const Measurement* measurement;
  bool physical;
};

const std::vector<Column>& columns() {
  static const std::vector<Column> kColumns = [] {
    constexpr std::array kEndings{"", "_px", "_px", "_px", "_deg"};
    std::vector<Column> all;
    for (const Measurement& each : measurements())
      all.push_back(
          {std::format("{}{}", each.key, kEndings.at(static_cast<std::size_t>(each.unit))), &each,
           false});
    for (const Measurement& each : measurements()) {
      if (each.scales())
        all.push_back(
            {std::format("{}_um{}", each.key, each.unit == Measurement::Unit::Area ? "2" : ""),
             &each, true});
    }
    return all;
  }();
  return kColumns;
}

/// There can be millions, and std::format takes three times as long.
void appendCorner(Point corner, char before, char between, std::string& text) {
  text.append(1, before).append(std::to_string(corner.x));
  text.append(1, between).append(std::to_string(corner.y));
}

void appendCoordinates(Point corner, std::string& text) {
  appendCorner(corner, '[', ',', text);
  text += ']';
}

/// Of a ring, which ends where it starts, or of a list of rings or of polygons.
template <class Part>
void appendCoordinates(const std::vector<Part>& parts, std::string& text) {
  for (std::size_t i = 0; i < parts.size() + (std::is_same_v<Part, Point> ? 1 : 0); ++i) {
    text += i == 0 ? '[' : ',';
    appendCoordinates(parts[i % parts.size()], text);
  }
  text += ']';
}

}  // namespace

ObjectTable ObjectTable::of(const Value& labels, Backend& backend,
                            const std::optional<PixelSize>& pixelSize) {
  ObjectTable table{{labels, backend}, {}, {}};
  for (std::size_t i = 0; i < table.runs.size(); ++i) {
    table.inPixels.push_back(Measures::of(table.runs[i]));
    if (pixelSize && pixelSize->unit == "um")
      table.inMicrometres.push_back(Measures::of(table.runs[i], pixelSize->x, pixelSize->y));
  }
  return table;
}

std::optional<std::size_t> ObjectTable::objectAt(Point pixel) const {
  const auto holds = [pixel](const Run& run) {
    return run.y == pixel.y && run.first <= pixel.x && pixel.x < run.end;
  };
  for (std::size_t i = 0; i < size(); ++i) {
    if (std::ranges::any_of(runs[i], holds)) return i;
  }
  return std::nullopt;
}

double ObjectTable::valueOf(std::size_t object, const Measurement& measurement,
                            bool physical) const {
  if (inMicrometres.empty())
    return physical && measurement.scales() ? kNaN : inPixels[object].*measurement.member;
  return (physical || !measurement.scales() ? inMicrometres : inPixels)[object].*measurement.member;
}

std::string ObjectTable::csvHeader(bool placed) {
  std::string header = placed ? std::format("{},stage,label", kPlaceColumns) : "label";
  for (const Column& column : columns()) header.append(",").append(column.name);
  return header + '\n';
}

std::string ObjectTable::csvRows(std::string_view start) const {
  std::string rows;
  for (std::size_t i = 0; i < size(); ++i) {
    rows += std::format("{}{}{}", start, start.empty() ? "" : ",", i + 1);
    for (const Column& column : columns())
      rows.append(",").append(csvNumber(valueOf(i, *column.measurement, column.physical)));
    rows += '\n';
  }
  return rows;
}

std::string ObjectTable::svg(Size image) const {
  std::string text = std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" fill="none" fill-rule="evenodd" stroke="#e07b00">)"
      "\n",
      image.width, image.height);
  for (std::size_t i = 0; i < size(); ++i) {
    text += std::format(R"(<path id="object-{}" d=")", i + 1);
    for (const Polygon& polygon : outlineOf(runs[i])) {
      for (const Ring& ring : polygon) {
        for (const Point& corner : ring)
          appendCorner(corner, &corner == ring.data() ? 'M' : 'L', ' ', text);
        text += 'Z';
      }
    }
    text += "\"/>\n";
  }
  return text + "</svg>\n";
}

std::string ObjectTable::geoJson() const {
  std::string text = R"({"type": "FeatureCollection", "features": [)";
  for (std::size_t i = 0; i < size(); ++i) {
    nlohmann::ordered_json properties{{"label", i + 1}};
    for (const Column& column : columns()) {
      const double value = valueOf(i, *column.measurement, column.physical);
      if (std::isfinite(value)) properties[column.name] = value;
    }
    const std::vector<Polygon> polygons = outlineOf(runs[i]);
    const bool single = polygons.size() == 1;
    text += i == 0 ? "\n" : ",\n";
    text += std::format(R"({{"type":"Feature","geometry":{{"type":"{}","coordinates":)",
                        single ? "Polygon" : "MultiPolygon");
    single ? appendCoordinates(polygons[0], text) : appendCoordinates(polygons, text);
    text += std::format(R"(}},"properties":{}}})", properties.dump());
  }
  return text + "\n]}\n";
}

}  // namespace limen
