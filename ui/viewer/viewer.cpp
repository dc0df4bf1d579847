#include "ui/viewer/viewer.hpp"

#include <QCursor>
#include <QEvent>
#include <algorithm>

#include "ui/model/text.hpp"
#include "ui/theme.hpp"
#include "ui/viewer/annotations.hpp"

namespace limen::ui {

Viewer::Viewer(Session& session) : session_(session) {
  setObjectName("viewer");
  setAccessibleName(tr("Image view"));
  setMinimumSize(240, 160);
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  // This stays well under the rate that can trigger seizures.
  flicker_.setInterval(400);
  connect(&flicker_, &QTimer::timeout, this, [this] {
    second_ = !second_;
    recompose();
  });
  connect(&session, &Session::showingChanged, this, &Viewer::takeShowing);
  connect(&session.comparison(), &Comparison::displayChanged, this, &Viewer::recompose);
  connect(&session, &Session::processorChanged, this, &Viewer::chooseSurface);
  connect(&session, &Session::marksChanged, this, [this] {
    if (std::exchange(brush_, session_.marks().brush) != session_.marks().brush) recompose();
    annotations_->update();
  });
  connect(&session, &Session::inspectionChanged, this, [this] {
    if (std::exchange(brush_, session_.marks().brush) || brush_) recompose();
  });
  connect(&session, &Session::explanationChanged, this, [this] { annotations_->update(); });
  connect(&session, &Session::censusChanged, this, [this] {
    captions_.clear();
    annotations_->update();
  });
  connect(&session.album(), &Album::loadedChanged, this, [this] {
    if (!session_.album().loaded().source.isPassing()) captions_.clear();
  });
  connect(&session.comparison(), &Comparison::selectionChanged, this, [this] {
    const Comparison& comparison = session_.comparison();
    const auto selection = std::pair(comparison.selected(), comparison.activePane());
    if (std::exchange(selection_, selection) != selection) annotations_->update();
  });
  raster_ = makeRasterSurface(surfaceClient(), this);
  annotations_ = makeAnnotationLayer([this](QPainter& painter) { annotate(painter); }, this);
  chooseSurface();
}

std::vector<Cell> Viewer::cells() const {
  std::vector<Cell> all = layOut(session_.showing(), extent_, QRectF(rect()).adjusted(4, 0, -4, -4),
                                 fontMetrics().height() + 10, wipe_, second_);
  // A title sits on its image's upper edge, wherever that is.
  for (Cell& cell : all)
    cell.title.translate(0, std::max(mappingOf(cell).corner.y() - cell.viewport.top(), 0.0));
  return all;
}

std::optional<Cell> Viewer::cellNear(QPointF place) const {
  const std::vector<Cell> all = cells();
  if (all.empty()) return std::nullopt;
  const auto under = std::ranges::find_if(all, [&](const Cell& cell) {
    return cell.clip.contains(place) || cell.title.contains(place);
  });
  return under == all.end() ? all.front() : *under;
}

const Census* Viewer::censusIn(const Cell& cell) const {
  const Showing& showing = session_.showing();
  const Census* census = session_.census().get();
  const Showing::Item& item = showing.items[showing.mode == Mode::Overlay ? 1 : cell.item];
  return census != nullptr && item.picture && showing.mode != Mode::Difference &&
                 keyOf(*item.shot.recipe, item.shot.port) == census->key
             ? census
             : nullptr;
}

void Viewer::reveal(QPointF source) {
  const auto cell = cellNear({});
  if (cell &&
      !cell->viewport.adjusted(20, 20, -20, -20).contains(mappingOf(*cell).toWidget(source)) &&
      !cell->viewport.adjusted(-1, -1, 1, 1)
           .contains(mappingOf(*cell).toWidget(Rect{0, 0, extent_.width, extent_.height})))
    hold(*cell, source, cell->viewport.center(), mappingOf(*cell).zoom);
}

double Viewer::zoom() const {
  const auto cell = cellNear({});
  return cell ? mappingOf(*cell).zoom * devicePixelRatioF() : 1;
}

void Viewer::fit() {
  camera_.fit();
  recompose();
  Q_EMIT zoomChanged();
}

void Viewer::setZoom(double devicePixels) {
  const auto cell = cellNear({});
  if (!cell) return;
  const QPointF middle = cell->viewport.center();
  hold(*cell, mappingOf(*cell).toSource(middle), middle, devicePixels / devicePixelRatioF());
}

void Viewer::hold(const Cell& cell, QPointF source, QPointF place, double zoom) {
  camera_.hold(source, place, zoom, extent_, cell.viewport);
  recompose();
  Q_EMIT zoomChanged();
}

void Viewer::moveWipe(double x) {
  const QRectF viewport = cells().front().viewport;
  wipe_ = std::clamp((x - viewport.left()) / viewport.width(), 0.0, 1.0);
  recompose();
}

void Viewer::resizeEvent(QResizeEvent* /*event*/) {
  for (QWidget* layer : findChildren<QWidget*>()) cover(*layer);
  Q_EMIT zoomChanged();
}

void Viewer::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) recompose();
}

SurfaceClient Viewer::surfaceClient() {
  const auto withFrame = [this](QSize size, const auto& use) {
    session_.withResults([&](Backend& backend) {
      if (frame_.size() != Size{size.width(), size.height()})
        frame_ = backend.compose(scene(size, backend));
      backend.finish();
      use(frame_, backend);
    });
    Q_EMIT painted();
  };
  const auto interopFailed = [this](const QString& reason) {
    whyNoInterop_ = reason;
    QTimer::singleShot(0, this, &Viewer::chooseSurface);
  };
  return {withFrame, interopFailed};
}

void Viewer::cover(QWidget& layer) {
  layer.setAttribute(Qt::WA_TransparentForMouseEvents);
  layer.setGeometry(rect());
}

void Viewer::chooseSurface() {
  if (usesInterop() && interop_ == nullptr) whyNoInterop_ = ui::whyNoInterop().value_or("");
  if (usesInterop() && interop_ == nullptr) interop_ = makeInteropSurface(surfaceClient(), this);
  for (QWidget* layer : findChildren<QWidget*>()) cover(*layer);
  if (interop_ != nullptr) interop_->widget().setVisible(usesInterop());
  raster_->widget().setVisible(!usesInterop());
  annotations_->raise();
  recompose();
  Q_EMIT pathChanged();
}

void Viewer::takeShowing() {
  const Showing& showing = session_.showing();
  // Images of one size keep the view, so that the pages of a stack can be compared.
  if (std::exchange(extent_, showing.extent) != showing.extent) camera_.fit();
  if (showing.mode != Mode::Flicker) flicker_.stop();
  if (showing.mode == Mode::Flicker && !flicker_.isActive()) flicker_.start();

  // Most results of a drag change only the picture. Leaving the annotations alone then keeps a
  // viewport's worth of pixels from going through the host.
  QStringList captions{QString("%1 %2x%3")
                           .arg(static_cast<int>(showing.mode))
                           .arg(extent_.width)
                           .arg(extent_.height)};
  for (const Cell& cell : cells())
    captions << titleOf(cell) << showing.items[cell.item].problem
             << QString(censusIn(cell) != nullptr ? "numbered" : "");
  const bool showsValues = std::ranges::any_of(showing.items, [this](const Showing::Item& item) {
    return item.picture && zoom() * item.picture->value().cell >= kPixelDetailFrom;
  });
  if (std::exchange(captions_, captions) != captions || showsValues) annotations_->update();
  frame_ = {};
  (usesInterop() ? interop_ : raster_)->showNewFrame();
  Q_EMIT zoomChanged();
}

void Viewer::recompose() {
  frame_ = {};
  for (QWidget* layer : findChildren<QWidget*>()) layer->update();
}

Scene Viewer::scene(QSize size, Backend& backend) const {
  const Showing& showing = session_.showing();
  const double ratio = devicePixelRatioF();
  Scene result{{size.width(), size.height()}, Theme::current().canvas.rgb()};
  for (const Cell& cell : cells()) {
    if (showing.pictureOf(cell.item) == nullptr) continue;
    const Mapping mapping = mappingOf(cell);
    const Placement placement{std::round(mapping.corner.x() * ratio),
                              std::round(mapping.corner.y() * ratio), mapping.zoom * ratio};
    const QRect clip =
        QRectF(cell.clip.topLeft() * ratio, cell.clip.size() * ratio).toRect() & QRect({}, size);
    const Display display = session_.comparison().displayOf(showing.items[cell.item].shot.port);
    Pane& pane = result.panes.emplace_back(showing.paneOf(
        cell.item, backend, {clip.x(), clip.y(), clip.width(), clip.height()}, placement, display));
    const auto& inspection = session_.inspection();
    if (brush_ && inspection && inspection->picture->extent() == extent_) {
      inspection->picture->mark(backend, pane, placement, *brush_, kBrushColour);
    }
  }
  return result;
}

void Viewer::annotate(QPainter& painter) {
  const Showing& showing = session_.showing();
  const std::vector<Cell> all = cells();
  const QPointF pointer = mapFromGlobal(QCursor::pos());
  for (const Cell& cell : all) {
    painter.save();
    painter.setFont(font());
    drawTitle(painter, cell);
    painter.setClipRect(cell.clip);
    const Mapping mapping = mappingOf(cell);
    if (const Picture* picture = showing.pictureOf(cell.item)) {
      const auto& pixelSize = session_.album().loaded().info.pixelSize;
      if (pixelSize && &cell == &all.front()) {
        drawScaleBar(painter,
                     cell.clip & mapping.toWidget(Rect{0, 0, extent_.width, extent_.height}),
                     mapping.zoom, *pixelSize);
      }
      session_.withResults(
          [&](Backend& backend) { drawPixelDetail(painter, cell, mapping, *picture, backend); });
      if (const Census* census = censusIn(cell))
        drawObjects(painter, cell, mapping, census->table, session_.marks().object);
      if (const auto& pixel = session_.marks().explained)
        drawExplained(painter, mapping, *pixel,
                      session_.explanation() ? session_.explanation()->path : std::vector<Point>());
      drawMarks(painter, mapping, session_.marks(), session_.hoveredTile(),
                all.size() > 1 && !cell.viewport.contains(pointer));
    } else {
      painter.setPen(Theme::current().warm);
      painter.drawText(cell.clip.adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                       showing.items[cell.item].problem);
    }
    painter.restore();
  }
  if (showing.mode == Mode::Wipe && !all.empty()) drawWipeHandle(painter, all.front().clip);
}

QString Viewer::titleOf(const Cell& cell) const {
  const Showing& showing = session_.showing();
  const auto titleAt = [&](int item) { return showing.items[item].shot.title; };
  QString title = titleAt(cell.item);
  if (showing.mode == Mode::Overlay) title = tr("%1 on %2").arg(titleAt(1), titleAt(0));
  if (showing.difference) {
    const QString count =
        showing.differing == 1
            ? tr("1 pixel differs")
            : tr("%1 pixels differ").arg(groupedText(static_cast<double>(showing.differing)));
    title = tr("%1 and %2: %3")
                .arg(titleAt(0), titleAt(1), showing.differing == 0 ? tr("identical") : count);
  }
  return title;
}

void Viewer::drawTitle(QPainter& painter, const Cell& cell) const {
  const Showing& showing = session_.showing();
  const Comparison& comparison = session_.comparison();
  bool active = (showing.mode == Mode::SideBySide || showing.mode == Mode::Wipe) &&
                cell.item == comparison.activePane();
  if (showing.mode == Mode::Grid)
    active = showing.items[cell.item].shot.port.stage == comparison.selected().stage;
  if (showing.mode == Mode::Sweep)
    active = *showing.items[cell.item].shot.recipe == session_.recipe();

  painter.setPen(active ? Theme::current().accent : Theme::current().faint);
  painter.drawText(cell.title, Qt::AlignCenter,
                   fontMetrics().elidedText(titleOf(cell), Qt::ElideMiddle,
                                            static_cast<int>(cell.title.width())));
}

}  // namespace limen::ui
