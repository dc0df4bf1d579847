#pragma once

#include <QCoreApplication>
#include <optional>
#include <vector>

#include "core/view/distribution.hpp"
#include "ui/model/results.hpp"
#include "ui/plots/axes.hpp"

namespace limen::ui {

/// A histogram with its levels, painted the same way for the screen and for files.
struct HistogramPlot {
  Q_DECLARE_TR_FUNCTIONS(HistogramPlot)

 public:
  /// A parameter of the subject's stage that shows as a line.
  struct Marker {
    std::string_view key;
    double value;

    bool operator==(const Marker&) const = default;
  };

  const Distribution& distribution;
  HistogramSubject::Role role;
  std::vector<Marker> markers;
  bool logarithmic = false;
  std::optional<Range> zoom{};
  std::optional<Range> brush{};

  /// `figure(key)` gives the numbers that the subject's stage reported.
  static HistogramPlot of(const Inspection& inspection,
                          const std::function<double(std::string_view)>& figure);

  Range wholeRange() const;
  Axes axes(const QRectF& box, const QFont& font) const;
  void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
  /// The lines under the plot: the classes, and the variance's maximum.
  QStringList legend() const;

 private:
  bool showsOtsu() const { return role != HistogramSubject::Role::Edges && !markers.empty(); }
  QColor colourAt(double value, const Theme& theme) const;
  void paintBars(QPainter& painter, const Axes& plot, const Theme& theme) const;
  void paintVariance(QPainter& painter, const Axes& plot, const Theme& theme) const;
  void paintMarkers(QPainter& painter, const Axes& plot, const Theme& theme) const;
  void paintLegend(QPainter& painter, const QRectF& box, const Theme& theme) const;
};

}  // namespace limen::ui
