#pragma once

#include "ui/model/film.hpp"
#include "ui/plots/count_plot.hpp"

namespace limen::ui {

/// The numbers that go with a frame of a film, painted the same way for the screen and for a GIF.
struct FilmPlot {
  Q_DECLARE_TR_FUNCTIONS(FilmPlot)

 public:
  const Film& film;
  int frame;

  void paint(QPainter& painter, const QRectF& box, const Theme& theme) const;
  /// For each fate from the strongest down, its name and its count.
  static QList<std::pair<QString, QString>> legend(const Flood& flood, int wave);
  /// Of the edge count against the high threshold.
  static CountPlot curvePlot(const Flood& flood, const QRectF& box, const QFont& font);

 private:
  void paintLegend(const Flood& flood, QPainter& painter, const QRectF& box,
                   const Theme& theme) const;
  static void paintCurve(const Flood& flood, QPainter& painter, const QRectF& box,
                         const Theme& theme);
};

}  // namespace limen::ui
