#include <QApplication>
#include <QCommandLineParser>
#include <QFile>

#include "app/exit_status.hpp"
#include "core/recipe/recipe_json.hpp"
#include "ui/model/text.hpp"
#include "ui/plots/sheet.hpp"
#include "ui/window/main_window.hpp"
#include "ui/window/menus.hpp"

namespace limen {
namespace {

/// The other half of `limen sheet`, which passes the recipe's JSON, the image and the figure.
int paintSheet(char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  int programOnly = 1;
  const QGuiApplication application(programOnly, argv);
  const std::filesystem::path image = argv[3];
  std::error_code ignored;
  if (std::filesystem::equivalent(image, argv[4], ignored))
    throw UsageError("the figure would replace the image: choose another name");
  Engine engine(makeCpuBackend(), {.cacheBytes = SIZE_MAX});
  ui::writeSheet(QFile::decodeName(argv[4]), engine, Source(ImageFile(image).read(0).image),
                 ui::qPath(image.filename()), recipeFromJson(argv[2]));
  return kAllDone;
}

int runStudio(int argc, char** argv) {
  QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("Limen");
  QApplication::setApplicationName("limen-studio");
  QApplication::setDesktopFileName("org.limen.Studio");
  QApplication::setApplicationVersion(LIMEN_VERSION);
  QCommandLineParser options;
  options.setApplicationDescription(
      QApplication::translate("main", "A studio for edges and thresholds."));
  options.addHelpOption();
  options.addVersionOption();
  options.addOption({"cpu", QApplication::translate("main", "Leave the GPU alone.")});
  options.addPositionalArgument(
      "FILE", QApplication::translate("main", "Images, folders, a video, a recipe or a lesson."),
      "[FILE...]");
  options.process(application);

  ui::restoreTheme();
  ui::MainWindow window({.useGpu = !options.isSet("cpu")});
  window.show();
  window.parts().opener.open(options.positionalArguments());
  return QApplication::exec();
}

}  // namespace
}  // namespace limen

int main(int argc, char** argv) {
  const bool forSheet = argc == 5 && std::string_view(argv[1]) == "--paint-sheet";
  return limen::reportingErrors(
      [&] { return forSheet ? limen::paintSheet(argv) : limen::runStudio(argc, argv); });
}
