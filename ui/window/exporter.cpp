#include "ui/window/exporter.hpp"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QDrag>
#include <QMimeData>
#include <QUrl>
#include <format>

#include "core/batch/earlier_results.hpp"
#include "core/errors.hpp"
#include "core/export/program.hpp"
#include "core/files/csv.hpp"
#include "core/files/whole_file.hpp"
#include "core/files/write_image.hpp"
#include "core/recipe/editing.hpp"
#include "core/recipe/recipe_json.hpp"
#include "ui/model/qt_images.hpp"
#include "ui/model/text.hpp"
#include "ui/panels/file_dialogs.hpp"
#include "ui/plots/animation.hpp"
#include "ui/plots/figure_file.hpp"
#include "ui/plots/sheet.hpp"

namespace limen::ui {

struct Exporter::Job {
  Loaded image;
  /// One shot, or two that the mode combines.
  Mode mode;
  std::vector<Shot> shots;
  Form form;
  Display display;

  std::string portName() const { return shots.back().recipe->nameOf(shots.back().port); }

  Output compute(Engine& engine, OutputFormat preferred) const {
    const Showing showing = computeShowing(engine, image.source, mode, shots, {});
    showing.check();
    Recipe carried = *shots.back().recipe;
    carried.results = {portName()};
    const Provenance provenance{image.info.pixelSize, toJson(carried)};
    Backend& backend = engine.backend();
    if (form == Form::Data)
      return Output::of(showing.pictureOf(0)->value(), backend, preferred, provenance);
    return {rgbOf(qImageOf(showing.render(backend, 1, display))), preferred, provenance};
  }
};

Exporter::Exporter(Session& session, Viewer& viewer, const HistogramView& histogram,
                   QWidget* window)
    : QObject(window), session_(session), viewer_(viewer), histogram_(histogram), window_(window) {}

Exporter::Job Exporter::jobFor(const Shot& shot, Form form) const {
  return {session_.album().loaded(),
          shot.act ? Mode::Watch : Mode::Single,
          {shot},
          form,
          session_.comparison().displayOf(shot.port)};
}

bool Exporter::wouldReplaceAnImage(const QString& path) const {
  const QString shown = session_.album().loaded().path;
  if (shown.isEmpty() || !QFileInfo::exists(path) || QFileInfo(path) != QFileInfo(shown))
    return false;
  Q_EMIT session_.failed(
      tr("That would replace the image that the result comes from. Choose another name."));
  return true;
}

void Exporter::exportStage(Form form) {
  const Comparison& comparison = session_.comparison();
  Job job = jobFor(comparison.shotOnShow(), form);
  if (form == Form::AsShown) {
    std::tie(job.mode, job.shots) = comparison.asOnePicture();
    job.display = comparison.displayOf(job.shots.front().port);
  }
  QStringList endings{"png", "tif"};
  for (const Showing::Item& item : session_.showing().items) {
    if (form == Form::Data && item.picture && item.shot.port == job.shots.back().port &&
        formatFor(item.picture->value(), OutputFormat::Png) != OutputFormat::Png)
      endings = {"tif"};
  }
  const QString path = askWhereToSave(window_, tr("Export Stage"),
                                      job.image.stem + '.' + qText(job.portName()), endings);
  if (path.isEmpty() || wouldReplaceAnImage(path)) return;
  session_.runErrand([job, path](Engine& engine) {
    const QString ending = QFileInfo(path).suffix().toLower();
    const Output output =
        job.compute(engine, ending == "png" ? OutputFormat::Png : OutputFormat::Tiff);
    if (output.format == OutputFormat::Tiff && ending != "tif" && ending != "tiff") {
      throw UsageError((ending == "png"
                            ? tr("PNG cannot hold this stage's numbers. End the name in .tif, or "
                                 "export it as shown")
                            : tr("Limen exports PNG and TIFF. End the name in .png or .tif"))
                           .toStdString());
    }
    output.write(pathOf(path));
    return tr("Exported %1").arg(path);
  });
}

void Exporter::exportAllStages(Form form) {
  const auto recipe = std::make_shared<const Recipe>(session_.recipe());
  std::vector<Job> jobs;
  for (const Port& port : recipe->portsNamed({"all"})) {
    if (problemAt(*recipe, port).empty()) jobs.push_back(jobFor({recipe, port, {}}, form));
  }
  const QString folder = askForFolder(window_, tr("Export All Stages"));
  if (folder.isEmpty() || jobs.empty()) return;
  session_.runErrand([jobs, folder](Engine& engine) {
    prepareFolder(pathOf(folder));
    std::vector<Output> outputs;
    std::vector<std::string> endings;
    for (const Job& job : jobs) {
      outputs.push_back(job.compute(engine, OutputFormat::Png));
      endings.push_back(std::format(".{}{}", job.portName(), extensionOf(outputs.back().format)));
    }
    // Nobody was asked about the files that are there, so they all stay.
    const std::string base = unusedBase(pathOf(folder), pathOf(jobs.front().image.stem), endings);
    for (std::size_t i = 0; i < outputs.size(); ++i) outputs[i].write(base + endings[i]);
    return tr("Exported %1 files to %2").arg(outputs.size()).arg(folder);
  });
}

void Exporter::exportObjects() {
  const Loaded image = session_.album().loaded();
  const std::optional<Port> port = labelsFor(session_.recipe(), session_.comparison().selected());
  if (!port) return;
  const QString path =
      askWhereToSave(window_, tr("Export Objects"), image.stem + '.' + qText(port->stage),
                     {"csv", "svg", "geojson"});
  if (path.isEmpty() || wouldReplaceAnImage(path)) return;
  session_.runErrand([image, path, port = *port, recipe = session_.recipe()](Engine& engine) {
    const Value labels = engine.run(recipe, image.source, {&port, 1}).values[0];
    const ObjectTable table = ObjectTable::of(labels, engine.backend(), image.info.pixelSize);
    const QString ending = QFileInfo(path).suffix().toLower();
    std::string text;
    if (ending == "svg") text = table.svg(image.info.size);
    if (ending == "geojson") text = table.geoJson();
    if (ending == "csv") {
      const std::string place =
          csvPlace((image.path.isEmpty() ? image.name : image.path).toStdString(), image.page + 1,
                   image.info.position);
      text = std::format("{}{}{}", isAscii(place) ? "" : kUtf8Mark, ObjectTable::csvHeader(),
                         table.csvRows(place + ',' + csvText(port.stage)));
    }
    if (text.empty()) throw UsageError(tr("End the name in .csv, .svg or .geojson").toStdString());
    writeAtomically(pathOf(path), text);
    return tr("Exported %1").arg(path);
  });
}

void Exporter::exportHistogram() {
  const QString path =
      askWhereToSave(window_, tr("Export Histogram"), session_.album().loaded().stem + ".histogram",
                     {"csv", "svg", "pdf", "png"});
  const std::optional<HistogramPlot> plot = histogram_.plot();
  if (path.isEmpty() || !plot || wouldReplaceAnImage(path)) return;
  try {
    constexpr QSize kSize(640, 400);
    if (path.endsWith(".csv", Qt::CaseInsensitive)) {
      writeAtomically(pathOf(path), plot->distribution.csv());
    } else {
      writeFigure(
          path, kSize,
          [&](QPainter& painter) {
            plot->paint(painter, QRectF({}, kSize).adjusted(16, 16, -16, -16), Theme::light());
          },
          toJson(session_.recipe()));
    }
    Q_EMIT session_.told(tr("Exported %1").arg(path));
  } catch (const std::exception&) {
    Q_EMIT session_.failed(sentence(describeCurrentException()));
  }
}

void Exporter::exportSheet() {
  const Loaded image = session_.album().loaded();
  const QString path =
      askWhereToSave(window_, tr("Export Sheet"), image.stem + ".sheet", {"png", "pdf", "svg"});
  if (path.isEmpty() || wouldReplaceAnImage(path)) return;
  session_.runErrand([image, path, recipe = session_.recipe()](Engine& engine) {
    writeSheet(path, engine, image.source, image.name, recipe);
    return tr("Exported %1").arg(path);
  });
}

void Exporter::exportAnimation() {
  const Loaded image = session_.album().loaded();
  const std::vector<Shot> shots = session_.comparison().shots();
  const QString path = askWhereToSave(window_, tr("Export Animation"), image.stem, {"gif"});
  if (path.isEmpty() || wouldReplaceAnImage(path)) return;
  session_.runErrand([image, path, shots](Engine& engine) {
    writeAnimation(path, engine, image.source, shots);
    return tr("Exported %1").arg(path);
  });
}

void Exporter::exportProgram() {
  const Loaded image = session_.album().loaded();
  const Port port = endOfLine(session_.recipe(), session_.comparison().selected());
  const QString path =
      askWhereToSave(window_, tr("Export OpenCV Program"), qText(port.stage), {"py", "cpp"});
  if (path.isEmpty()) return;
  session_.runErrand([image, path, port, recipe = session_.recipe()](Engine& engine) {
    if (!path.endsWith(".py") && !path.endsWith(".cpp"))
      throw UsageError(tr("End the name in .py or .cpp").toStdString());
    // Every stage is wanted, since one that is not needed for a cached result reports nothing.
    std::vector<Port> ports = recipe.portsNamed({"all"});
    std::erase_if(ports, [&](const Port& each) {
      return recipe.indexOf(each.stage) > recipe.indexOf(port.stage);
    });
    writeAtomically(
        pathOf(path),
        programFor(recipe, port, path.endsWith(".py") ? Language::Python : Language::Cpp,
                   engine.run(recipe, image.source, ports)));
    return tr("Exported %1").arg(path);
  });
}

void Exporter::copyView() {
  QApplication::clipboard()->setImage(viewer_.grab().toImage());
  Q_EMIT session_.told(tr("Copied the view"));
}

void Exporter::dragViewOut() {
  const QPixmap view = viewer_.grab();
  auto mime = std::make_unique<QMimeData>();
  mime->setImageData(view.toImage());
  // File managers and many editors take only files.
  if (!dragged_) dragged_.emplace();
  const QString path = dragged_->filePath(session_.album().loaded().stem + ".view.png");
  try {
    Output{imageOf(view.toImage()), OutputFormat::Png, {{}, toJson(session_.recipe())}}.write(
        pathOf(path));
    mime->setUrls({QUrl::fromLocalFile(path)});
  } catch (const FileError& error) {
    Q_EMIT session_.failed(sentence(error.what()));
  }
  auto* drag = new QDrag(&viewer_);
  drag->setMimeData(mime.release());
  drag->setPixmap(view.scaled(160, 160, Qt::KeepAspectRatio, Qt::SmoothTransformation));
  drag->exec(Qt::CopyAction);
}

}  // namespace limen::ui
