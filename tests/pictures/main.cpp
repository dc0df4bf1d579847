// Works the real window, and saves the pictures that the docs show.

#include <QApplication>
#include <QLineEdit>

#include "app/exit_status.hpp"
#include "tests/support/studio.hpp"

namespace limen::testing {
namespace {

void save(Studio& studio, const QString& name) {
  const QString path = "docs/pictures/" + name + ".png";
  if (!studio.window().grab().save(path, nullptr, 0))
    throw FileError("cannot write '" + path.toStdString() + "'");
}

QString sampleFile(const char* name) { return QString("resources/samples/%1.png").arg(name); }

void overview() {
  Studio studio({sampleFile("camera"), sampleFile("coins"), sampleFile("coffee"),
                 sampleFile("cell"), sampleFile("text")},
                {.useGpu = false});
  for (const char* action : {"dark", "side-by-side", "more-panes", "more-panes"})
    studio.invoke(action);
  int pane = 0;
  for (const char* stage : {"source", "gradient", "edges", "threshold"}) {
    studio.click(studio.viewer(), studio.placeOf({5, 5}, pane++));
    studio.select(stage);
  }
  studio.hover(studio.window(), {5, 5});
  save(studio, "studio");
}

void sweep() {
  Studio studio({sampleFile("coins")}, {.useGpu = false});
  studio.select("blur");
  studio.invoke("sweep");
  save(studio, "sweep");
}

void inspect() {
  Studio studio({sampleFile("coins")}, {.useGpu = false});
  studio.invoke("side-by-side");
  studio.select("thin");
  studio.scroll(studio.viewer(), studio.placeOf({176, 122}, 0), 17);
  studio.invoke("line");
  const QRectF pane = studio.viewer().cells().front().clip;
  studio.drag(studio.viewer(), {pane.left() + 20, pane.center().y()},
              {pane.right() - 20, pane.center().y()});
  studio.hover(studio.viewer(), studio.viewer().cells().front().clip.center());
  save(studio, "inspect");
}

void histogram() {
  Studio studio({sampleFile("coins")}, {.useGpu = false});
  studio.select("threshold");
  studio.invoke("overlay");
  studio.invoke("region");
  studio.drag(studio.viewer(), studio.placeOf({15, 15}), studio.placeOf({185, 88}));
  studio.click(studio.find("adopt"));
  save(studio, "histogram");
}

void count() {
  Studio studio({sampleFile("coins")}, {.useGpu = false});
  studio.invoke("recipe-count");
  studio.click(studio.viewer(), studio.placeOf({155, 127}));
  save(studio, "count");
}

void teach() {
  Studio studio({}, {.useGpu = false});
  studio.invoke("lesson-4");
  studio.clickButton("Next");
  save(studio, "fates");
  studio.clickButton("Next");
  QFile::remove("docs/pictures/hysteresis.gif");
  studio.invoke("export-animation", QFileInfo("docs/pictures/hysteresis.gif").absoluteFilePath());
  studio.clickButton("Next");
  save(studio, "explain");
}

int drawPictures(int argc, char** argv) {
  const PrivateHome home;
  const QApplication application(argc, argv);
  for (const auto draw : {overview, sweep, inspect, histogram, count, teach}) draw();
  return kAllDone;
}

}  // namespace
}  // namespace limen::testing

int main(int argc, char** argv) {
  return limen::reportingErrors([&] { return limen::testing::drawPictures(argc, argv); });
}
