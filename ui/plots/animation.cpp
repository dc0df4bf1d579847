#include "ui/plots/animation.hpp"

#include <QPainter>

#include "core/files/write_gif.hpp"
#include "ui/model/qt_images.hpp"
#include "ui/model/text.hpp"
#include "ui/plots/film_plot.hpp"

namespace limen::ui {
namespace {

std::vector<Shot> shotsOfFilm(const Film& film, Shot shot) {
  constexpr int kMostFrames = 80;
  if (shot.act == Act::Fates) shot.act = Act::Hysteresis;
  std::vector<Shot> shots;
  for (shot.frame = 0; shot.frame < film.lastFrame();
       shot.frame += ceilDiv(film.lastFrame(), kMostFrames))
    shots.push_back(shot);
  shot.frame = film.lastFrame();
  shots.push_back(shot);
  return shots;
}

Image frameOfAnimation(const Showing& showing, Backend& backend) {
  constexpr int kMargin = 12;
  constexpr int kTitle = 32;
  const double fitting = zoomToFit(showing.extent, {640, 512});
  // Whole steps keep thin lines even.
  const QImage picture =
      qImageOf(showing.render(backend, fitting < 1 ? fitting : std::floor(fitting), {})).copy();
  const QRect place(kMargin, kTitle, std::max(picture.width(), 300),
                    std::max(picture.height(), 300));
  const QRect beside(place.right() + 2 * kMargin, kTitle, 280, std::min(place.height(), 380));
  QImage frame((showing.film ? beside : place).right() + kMargin, place.bottom() + kMargin,
               QImage::Format_RGB32);
  const Theme& theme = Theme::light();
  frame.fill(theme.base);
  QPainter painter(&frame);
  QFont font = painter.font();
  font.setPixelSize(13);
  font.setStyleStrategy(QFont::NoSubpixelAntialias);
  painter.setFont(font);
  painter.drawImage(place.left() + (place.width() - picture.width()) / 2, place.top(), picture);
  const Shot& shot = showing.items.front().shot;
  painter.setPen(theme.text);
  painter.drawText(QRect(kMargin, 0, place.width(), kTitle), Qt::AlignCenter, shot.title);
  if (showing.film)
    FilmPlot{*showing.film, showing.film->frameOf(shot)}.paint(painter, beside, theme);
  painter.end();
  return rgbOf(frame);
}

}  // namespace

void writeAnimation(const QString& path, Engine& engine, const Source& source,
                    std::vector<Shot> shots) {
  const Mode mode = shots.front().act ? Mode::Watch : Mode::Single;
  const std::shared_ptr<const Film> film =
      computeShowing(engine, source, mode, {shots.front()}, {}).film;
  if (film) shots = shotsOfFilm(*film, shots.front());
  std::vector<GifFrame> frames;
  frames.reserve(shots.size());
  for (const Shot& shot : shots)
    frames.push_back(
        {frameOfAnimation(computeShowing(engine, source, mode, {shot}, {}, film), engine.backend()),
         film ? 80 : 800});
  if (film) frames.front().milliseconds = frames.back().milliseconds = 1500;
  writeGif(pathOf(path), frames);
}

}  // namespace limen::ui
