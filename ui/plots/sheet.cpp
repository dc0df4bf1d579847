#include "ui/plots/sheet.hpp"

#include "core/recipe/recipe_json.hpp"
#include "ui/model/qt_images.hpp"
#include "ui/model/text.hpp"
#include "ui/plots/figure_file.hpp"
#include "ui/plots/histogram_plot.hpp"

namespace limen::ui {
namespace {

constexpr int kPanelWidth = 340;
constexpr int kLineHeight = 18;
constexpr int kGutter = 22;

struct SheetPanel {
  QString title;
  QString caption;
  std::function<void(QPainter&, const QRectF&)> paint;
};

SheetPanel picturePanel(const Value& value, Size extent, Size box, Backend& backend) {
  // Three pixels a point print well.
  const double zoom = zoomToFit(extent, box);
  const QImage image = qImageOf(Picture(value, extent, backend).render(backend, 3 * zoom));
  return {{}, {}, [image](QPainter& painter, const QRectF& place) {
            painter.setRenderHint(QPainter::SmoothPixmapTransform);
            painter.drawImage(QRectF(place.topLeft(), QSizeF(image.size()) / 3), image);
          }};
}

std::vector<SheetPanel> panelsOf(Engine& engine, const Source& source, const Recipe& recipe,
                                 Size box) {
  const Survey survey = computeSurvey(engine, source, recipe, [] { return false; }).value();
  const Size extent = source.image().size();
  std::vector<SheetPanel> pictures{
      picturePanel(survey.find(kSourceId)->value, extent, box, engine.backend())};
  pictures.back().title = titleOf(recipe, {});
  pictures.back().caption = summaryOf(source.image());
  std::vector<SheetPanel> plots;
  for (const Stage& stage : recipe.stages) {
    const Survey::Entry* entry = survey.find(stage.id);
    if (entry == nullptr || stage.bypassed) continue;
    pictures.push_back(picturePanel(entry->value, extent, box, engine.backend()));
    pictures.back().title = titleOf(recipe, {stage.id});
    pictures.back().caption = summaryOf(stage, entry->result->figures);

    const HistogramSubject subject = HistogramSubject::of(recipe, {stage.id});
    if (subject.stage != stage.id) continue;
    plots.push_back({HistogramPlot::tr("Histogram for %1").arg(pictures.back().title),
                     titleOf(recipe, subject.port),
                     [inspection = computeInspection(engine, source, recipe, subject, {}),
                      result = entry->result](QPainter& painter, const QRectF& place) {
                       HistogramPlot plot = HistogramPlot::of(
                           inspection, [&](std::string_view key) { return result->figure(key); });
                       plot.logarithmic = plot.role == HistogramSubject::Role::Edges;
                       plot.paint(painter, place, Theme::light());
                     }});
  }
  pictures.insert(pictures.end(), plots.begin(), plots.end());
  return pictures;
}

}  // namespace

void writeSheet(const QString& path, Engine& engine, const Source& source,
                const QString& sourceName, const Recipe& recipe) {
  const Size extent = source.image().size();
  const Size box{
      kPanelWidth,
      std::clamp(static_cast<int>(1.0 * kPanelWidth * extent.height / extent.width), 200, 440)};
  const std::vector<SheetPanel> panels = panelsOf(engine, source, recipe, box);
  const int count = static_cast<int>(panels.size());
  const int columns = count == 4 ? 2 : std::min(count, count <= 9 ? 3 : 4);
  const QSize pitch(box.width + kGutter, box.height + 2 * kLineHeight + 4 + kGutter);
  const QSize size(kGutter + columns * pitch.width(),
                   2 * kGutter + kLineHeight + ceilDiv(count, columns) * pitch.height());

  writeFigure(
      path, size,
      [&](QPainter& painter) {
        const QFont plain = painter.font();
        const auto write = [&](const QString& text, const QRect& place, const QFont& font,
                               const QColor& colour) {
          painter.setFont(font);
          painter.setPen(colour);
          painter.drawText(place, Qt::AlignVCenter,
                           painter.fontMetrics().elidedText(text, Qt::ElideRight, place.width()));
        };
        const Theme& theme = Theme::light();
        write(sourceName, {kGutter, kGutter / 2, size.width() - 2 * kGutter, 2 * kLineHeight},
              resized(plain, 1.4, true), theme.text);
        for (int i = 0; i < count; ++i) {
          const QRect line(kGutter + i % columns * pitch.width(),
                           2 * kGutter + kLineHeight + i / columns * pitch.height(), box.width,
                           kLineHeight);
          write(panels[i].title, line, resized(plain, 1.1, true), theme.text);
          write(panels[i].caption, line.translated(0, kLineHeight), plain, theme.faint);
          panels[i].paint(painter, QRectF(line.left(), line.top() + 2 * kLineHeight + 4, box.width,
                                          box.height));
        }
      },
      toJson(recipe));
}

}  // namespace limen::ui
