#include "tests/bench/corner_bench.hpp"

#include <QApplication>
#include <QProcess>
#include <QTest>
#include <format>
#include <limen/opencv.hpp>
#include <print>

#include "core/files/whole_file.hpp"
#include "core/files/write_image.hpp"
#include "tests/bench/timing.hpp"
#include "tests/support/images.hpp"
#include "tests/support/studio.hpp"
#include "tests/support/trial.hpp"

namespace limen::bench {
namespace {

double millisecondsOf(const QElapsedTimer& clock) {
  return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

/// The stage after gray and the fewest others that can feed it.
Recipe lineTo(const StageType& type) {
  for (std::vector<std::string> line : std::initializer_list<std::vector<std::string>>{
           {}, {"threshold"}, {"gradient"}, {"gradient", "thin"}, {"threshold", "objects"}}) {
    line.emplace_back(type.name);
    Recipe recipe = testing::lineOf(line, {});
    if (recipe.problems().back().empty()) return recipe;
  }
  throw std::logic_error(std::format("nothing feeds {}", type.name));
}

/// One image, in the studio and in a file.
class Corners {
 public:
  Corners(const Picture& photo, Size size) : pixels_(tiled(photo.rgb, size)) {
    Output{testing::imageOf(pixels_), OutputFormat::Tiff, {}}.write(input_.toStdString());
    studio_.drop({input_});
  }

  double library(const Recipe& recipe) const {
    Pipeline pipeline(toJson(recipe));
    return medianMilliseconds([&](std::size_t /*run*/) { pipeline.run(pixelsOf(pixels_)); });
  }

  double commandLine(const Recipe& recipe, const QStringList& options = {}) {
    const QTemporaryDir out;
    const QString file = studio_.file("recipe.limen");
    writeAtomically(file.toStdString(), toJson(recipe));
    QProcess limen;
    QElapsedTimer clock;
    clock.start();
    limen.start(QApplication::applicationDirPath() + "/limen",
                QStringList{"run", file, input_, "-o", out.path()} + options);
    if (!limen.waitForFinished() || limen.exitCode() != 0)
      throw std::runtime_error(limen.readAllStandardError().toStdString());
    return millisecondsOf(clock);
  }

  double show(const Recipe& recipe) {
    return untilFrame([&] {
      studio_.window().parts().opener.useRecipe(recipe);
      studio_.session().comparison().select(recipe.firstResult());
    });
  }

  double view(const QString& action) {
    return untilFrame([&] { studio_.window().findChild<QAction*>(action)->trigger(); });
  }

  /// From the dialog's end.
  double exportTo(const QString& action, const QString& name) {
    const QObject scope;
    QElapsedTimer clock;
    double time = kNaN;
    QObject::connect(&studio_.session(), &ui::Session::told, &scope,
                     [&] { time = millisecondsOf(clock); });
    studio_.whenAsked([&](QWidget& dialog) {
      QObject::connect(&dialog, &QObject::destroyed, &scope, [&] { clock.start(); });
    });
    studio_.invoke(action, studio_.file(name));
    if (std::isnan(time)) throw std::runtime_error(studio_.alert().toStdString());
    return time;
  }

 private:
  double untilFrame(const std::function<void()>& act) {
    const QObject scope;
    QElapsedTimer clock;
    bool computed = false;
    double time = kNaN;
    QObject::connect(&studio_.session(), &ui::Session::showingChanged, &scope,
                     [&] { computed = true; });
    QObject::connect(&studio_.viewer(), &ui::Viewer::painted, &scope, [&] {
      if (computed && std::isnan(time)) time = millisecondsOf(clock);
    });
    clock.start();
    act();
    while (std::isnan(time) && (computed || studio_.session().busy()))
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    studio_.settle();
    return time;
  }

  cv::Mat pixels_;
  testing::Studio studio_{{}, {.useGpu = false}};
  QString input_ = studio_.file("input.tif");
};

struct Row {
  std::string work;
  double studio = kNaN;
  double commandLine = kNaN;
  double library = kNaN;
};

std::vector<Row> rowsFor(const Picture& photo, Size size) {
  Corners corners(photo, size);
  std::vector<Row> rows;
  const auto addRecipe = [&](const std::string& work, const Recipe& recipe) {
    rows.push_back(
        {work, corners.show(recipe), corners.commandLine(recipe), corners.library(recipe)});
  };
  for (const StageType* type : stageTypes()) {
    // Gray starts every line, and a score needs a reference.
    if (type->name != "gray" && type->name != "score")
      addRecipe(std::format("Stage {}", type->name), lineTo(*type));
  }
  for (const char* name : {"document", "count"})
    addRecipe(std::format("Recipe {}", name), builtinRecipe(name));

  const auto addExport = [&](const char* work, const char* action, const char* name,
                             const Recipe& recipe = {}, const QStringList& options = {}) {
    rows.push_back({std::format("Export {}", work), corners.exportTo(action, name),
                    options.isEmpty() ? kNaN : corners.commandLine(recipe, options)});
  };
  const Recipe count = builtinRecipe("count");
  addExport("objects as CSV", "export-objects", "a.csv");
  addExport("outlines as SVG", "export-objects", "a.svg", count, {"--outlines", "svg"});
  addExport("outlines as GeoJSON", "export-objects", "a.geojson", count, {"--outlines", "geojson"});
  const Recipe both = builtinRecipe("edges-and-otsu");
  corners.show(both);
  addExport("as PNG", "export", "a.png", both, {"--format", "png"});
  addExport("as TIFF", "export", "a.tif", both, {"--format", "tif"});
  addExport("as shown", "export-shown", "b.png");
  addExport("all stages", "export-all", "", both, {"--save", "all"});
  addExport("all as shown", "export-all-shown", "");
  addExport("histogram", "export-histogram", "a.pdf");
  addExport("sheet", "export-sheet", "c.png");
  addExport("program", "export-program", "a.py");
  for (const char* action : {"side-by-side", "wipe", "flicker", "difference", "overlay", "grid",
                             "sweep", "try-all", "fates", "otsu", "hysteresis"})
    rows.push_back({std::format("View {}", action), corners.view(action)});
  addExport("animation", "export-animation", "a.gif");
  return rows;
}

}  // namespace

void timeCorners(const Picture& photo) {
  const std::vector<Row> small = rowsFor(photo, {333, 251});
  const std::vector<Row> large = rowsFor(photo, {6007, 4001});
  std::println("\n| Work | Studio | Command line | Library |\n|---|--:|--:|--:|");
  for (std::size_t i = 0; i < small.size(); ++i) {
    const auto pair = [&](double Row::* time, int decimals) {
      return std::isnan(small[i].*time)
                 ? ""
                 : std::format("{:.{}f} / {:.0f}", small[i].*time, decimals, large[i].*time);
    };
    std::println("| {} | {} | {} | {} |", small[i].work, pair(&Row::studio, 0),
                 pair(&Row::commandLine, 0), pair(&Row::library, 2));
  }
}

}  // namespace limen::bench
