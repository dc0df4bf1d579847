#include "ui/window/menus.hpp"

#include <QApplication>
#include <QClipboard>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <utility>

#include "core/recipe/builtin.hpp"
#include "core/recipe/editing.hpp"
#include "ui/model/text.hpp"
#include "ui/panels/file_dialogs.hpp"
#include "ui/panels/live_bar.hpp"
#include "ui/panels/welcome.hpp"
#include "ui/window/actions.hpp"
#include "ui/window/teaching_menus.hpp"

namespace limen::ui {
namespace {

constexpr const char* kDarkTheme = "darkTheme";

class Menus : public Actions {
  Q_DECLARE_TR_FUNCTIONS(Menus)

 public:
  Menus(QMainWindow& window, const Parts& parts)
      : Actions(window, parts.session), window_(window), parts_(parts), session_(parts.session) {
    QMenuBar& bar = *window.menuBar();
    fillFile(*bar.addMenu(tr("&File")));
    fillEdit(*bar.addMenu(tr("&Edit")));
    fillRecipe(*bar.addMenu(tr("&Recipe")));
    fillCompare(*bar.addMenu(tr("&Compare")));
    fillView(*bar.addMenu(tr("&View")));
    fillExport(*bar.addMenu(tr("E&xport")));
    fillLearnMenu(*this, *bar.addMenu(tr("&Learn")), parts);
    add(*bar.addMenu(tr("&Help")), "about", tr("&About Limen"), tr("F1"), [this] {
      QMessageBox::about(&window_, tr("About Limen"),
                         tr("Limen %1\nExact edges and thresholds.\n\nComputing on: %2")
                             .arg(QApplication::applicationVersion(), session_.processor()));
    });
    connect(&session_.comparison(), &Comparison::selectionChanged, this, [this] { refresh(); });
    connect(&session_.album(), &Album::loadedChanged, this, [this] { refresh(); });
    connect(&parts.guide, &Guide::changed, this, [this] { refresh(); });
    connect(&parts.live, &Live::changed, this, [this] { refresh(); });
    connect(&parts.inspector, &Inspector::tabChanged, this, [this] { refresh(); });
    connect(&session_, &Session::censusChanged, this, [this] { refresh(); });
    connect(&parts.results, &ContactSheet::changed, this, [this] { refresh(); });
    connect(&session_, &Session::processorChanged, this, [this] { refresh(); });
    refresh();
  }

 private:
  void editSelected(const QString& description,
                    const std::function<void(Recipe&, const std::string&)>& change) {
    const std::string id = session_.comparison().selected().stage;
    session_.document().edit(description, [&](Recipe& recipe) { change(recipe, id); });
  }

  void fillFile(QMenu& menu) {
    Opener& opener = parts_.opener;
    Album& album = session_.album();
    addTool(
        add(menu, "open", tr("&Open Images…"), QKeySequence::Open, [&] { opener.browseImages(); }),
        "open", tr("Open"));
    add(menu, "open-folder", tr("Open &Folder…"), tr("Ctrl+Shift+O"), [&, this] {
      if (const QString folder = askForFolder(&window_, tr("Open Folder")); !folder.isEmpty())
        opener.open({folder});
    });
    QMenu* recent = menu.addMenu(tr("Open &Recent"));
    recent->setObjectName("recent");
    connect(recent, &QMenu::aboutToShow, this, [recent, &opener] {
      recent->clear();
      for (const QString& path : Opener::recent())
        recent->addAction(QString(path).replace("&", "&&"), &opener,
                          [&opener, path] { opener.open({path}); });
      if (recent->isEmpty()) recent->addAction(tr("Nothing yet"))->setEnabled(false);
    });
    QMenu* samples = menu.addMenu(tr("Open &Sample"));
    for (const QString& resource : sampleResources())
      samples->addAction(QFileInfo(resource).baseName(), &opener,
                         [&opener, resource] { opener.openSample(resource); });
    addMovingAndMadeSources(*this, menu, parts_);
    add(
        menu, "open-reference", tr("Open Reference to Score A&gainst…"), tr("Ctrl+Shift+R"),
        [&] { opener.browseReference(); }, hasImage);
    menu.addSeparator();
    add(
        menu, "next", tr("&Next Image"), tr("Ctrl+PgDown"),
        [&] { album.show(album.current() + 1); }, hasImage);
    add(
        menu, "previous", tr("&Previous Image"), tr("Ctrl+PgUp"),
        [&] { album.show(album.current() - 1); }, hasImage);
    add(
        menu, "close-image", tr("&Close Image"), tr("Ctrl+W"), [&] { album.closeCurrent(); },
        hasImage);
    menu.addSeparator();
    add(menu, "quit", tr("&Quit"), tr("Ctrl+Q"), [this] { window_.close(); });
  }

  void fillEdit(QMenu& menu) {
    const QUndoGroup& history = session_.document().histories();
    for (const auto& [action, name, keys] :
         {std::tuple(history.createUndoAction(this), "undo", QList<QKeySequence>{tr("Ctrl+Z")}),
          {history.createRedoAction(this), "redo", {tr("Ctrl+Shift+Z"), tr("Ctrl+Y")}}}) {
      action->setObjectName(name);
      action->setShortcuts(keys);
      menu.addAction(action);
      window_.addAction(action);
      addTool(action, name);
    }
    menu.addSeparator();
    add(
        menu, "copy", tr("&Copy View"), QKeySequence::Copy, [this] { parts_.exporter.copyView(); },
        hasImage);
    add(menu, "paste", tr("&Paste Image"), QKeySequence::Paste, [this] {
      if (const QMimeData* data = QApplication::clipboard()->mimeData()) parts_.opener.take(*data);
    });
    menu.addSeparator();
    add(menu, "add", tr("&Add Stage…"), tr("A"), [this] { parts_.palette.open(); }, hasImage);
    fillStageActions(menu);
  }

  void fillStageActions(QMenu& menu) {
    Comparison& comparison = session_.comparison();
    const Condition onStage = [&, this] {
      return hasImage() && comparison.selectedStage() != nullptr;
    };
    const auto forStage = [&](const char* name, const QString& text, const QString& keys,
                              const std::function<void()>& act) {
      QAction* action = add(menu, name, text, keys, act, onStage);
      parts_.stages.addAction(action);
      return action;
    };
    checkedWhile(forStage("bypass", tr("&Bypass Stage"), tr("B"),
                          [this] {
                            editSelected(tr("Bypass"), [](Recipe& recipe, const std::string& id) {
                              recipe.stage(id).bypassed = !recipe.stage(id).bypassed;
                            });
                          }),
                 [&] {
                   return comparison.selectedStage() != nullptr &&
                          comparison.selectedStage()->bypassed;
                 });
    forStage("duplicate", tr("D&uplicate Stage"), tr("Ctrl+D"), [&, this] {
      std::string copy;
      editSelected(tr("Duplicate"), [&](Recipe& recipe, const std::string& id) {
        copy = duplicateStage(recipe, id);
      });
      if (!copy.empty()) comparison.select({copy});
    });
    forStage("rename", tr("Re&name Stage"), tr("F2"),
             [this] { parts_.stages.edit(parts_.stages.currentIndex()); });
    for (const auto& [name, text, keys, step] :
         {std::tuple("move-up", tr("Move Stage Up"), tr("Alt+Up"), -1),
          {"move-down", tr("Move Stage Down"), tr("Alt+Down"), 1}}) {
      forStage(name, text, keys, [this, by = step] {
        editSelected(tr("Move Stage"), [by](Recipe& recipe, const std::string& id) {
          const int index = recipe.indexOf(id) + by;
          if (index >= 0 && index < std::ssize(recipe.stages)) moveStage(recipe, id, index);
        });
      });
    }
    forStage("delete", tr("&Delete Stage"), tr("Del"),
             [this] { editSelected(tr("Delete Stage"), removeStage); });
  }

  void fillRecipe(QMenu& menu) {
    Opener& opener = parts_.opener;
    menu.setToolTipsVisible(true);
    int number = 0;
    for (const BuiltinRecipe& recipe : builtinRecipes()) {
      add(menu, "recipe-" + qText(recipe.name), qText(recipe.name), tr("Alt+%1").arg(++number % 10),
          [&] { opener.useRecipe(builtinRecipe(recipe.name)); })
          ->setToolTip(qText(recipe.summary));
    }
    menu.addSeparator();
    add(menu, "open-recipe", tr("&Open Recipe…"), tr("Ctrl+R"), [&] { opener.browseRecipes(); });
    add(menu, "save", tr("&Save Recipe"), QKeySequence::Save, [&] { opener.saveRecipe(false); });
    add(menu, "save-as", tr("Save Recipe &As…"), tr("Ctrl+Shift+S"),
        [&] { opener.saveRecipe(true); });
    menu.addSeparator();
    ContactSheet& results = parts_.results;
    add(
        menu, "run-on-all", tr("&Run on All…"), tr("F5"), [&] { results.runOnAll(); },
        [&, this] { return hasImage() && !results.running(); });
    checkedWhile(
        add(
            menu, "results", tr("Show the Resul&ts of the Run"), tr("F6"),
            [&] { results.setWanted(!results.wanted()); }, [&] { return results.hasResults(); }),
        [&] { return results.wanted(); });
    addMenuTool(menu, "recipe", tr("Recipe"));
  }

  void fillCompare(QMenu& menu) {
    Comparison& comparison = session_.comparison();
    addToolSpace();
    int number = 0;
    for (const auto& [name, text, each] : {std::tuple("single", tr("Single"), Mode::Single),
                                           {"side-by-side", tr("Side by Side"), Mode::SideBySide},
                                           {"wipe", tr("Wipe"), Mode::Wipe},
                                           {"flicker", tr("Flicker"), Mode::Flicker},
                                           {"difference", tr("Difference"), Mode::Difference},
                                           {"overlay", tr("Overlay"), Mode::Overlay},
                                           {"grid", tr("Grid"), Mode::Grid}}) {
      QAction* action = add(
          menu, name, text, QString::number(++number),
          [&, mode = each] { comparison.setMode(mode); }, hasImage);
      addTool(checkedWhile(action, [&, mode = each] { return comparison.mode() == mode; }), name,
              text);
    }
    addToolSpace();
    menu.addSeparator();
    const Condition sideBySide = [&] { return comparison.mode() == Mode::SideBySide; };
    add(
        menu, "more-panes", tr("&More Panes"), tr("]"),
        [&] { comparison.setPaneCount(static_cast<int>(comparison.panes().size()) + 1); },
        sideBySide);
    add(
        menu, "fewer-panes", tr("Fe&wer Panes"), tr("["),
        [&] { comparison.setPaneCount(static_cast<int>(comparison.panes().size()) - 1); },
        sideBySide);
    menu.addSeparator();
    addTool(checkedWhile(
                add(
                    menu, "pin", tr("&Pin Result as A"), tr("P"),
                    [&] { comparison.pinned() ? comparison.unpin() : comparison.pin(); }, hasImage),
                [&] { return comparison.pinned().has_value(); }),
            "pin");
    addTool(checkedWhile(add(
                             menu, "hold", tr("&Hold View While Selecting Stages"), tr("H"),
                             [&] { comparison.holdView(!comparison.viewHeld()); }, hasImage),
                         [&] { return comparison.viewHeld(); }),
            "hold");
    add(menu, "sweep", tr("&Sweep Parameter"), tr("S"), [this] { parts_.form.sweep(); }, hasImage);
    add(
        menu, "try-all", tr("&Try All Threshold Methods"), tr("T"),
        [&, this] {
          if (!comparison.tryAllMethods())
            Q_EMIT session_.failed(tr("The recipe has no threshold. Add one, and try again."));
        },
        hasImage);
  }

  void fillView(QMenu& menu) {
    Viewer& viewer = parts_.viewer;
    add(
        menu, "zoom-in", tr("Zoom &In"), tr("+"), [&] { viewer.setZoom(viewer.zoom() * 2); },
        hasImage)
        ->setShortcuts({tr("+"), tr("="), tr("Ctrl++")});
    add(
        menu, "zoom-out", tr("Zoom &Out"), tr("-"), [&] { viewer.setZoom(viewer.zoom() / 2); },
        hasImage)
        ->setShortcuts({tr("-"), tr("Ctrl+-")});
    add(menu, "fit", tr("&Fit"), tr("F"), [&] { viewer.fit(); }, hasImage);
    add(menu, "actual-size", tr("&Actual Size"), tr("0"), [&] { viewer.setZoom(1); }, hasImage);
    menu.addSeparator();
    Pointer& pointer = parts_.pointer;
    for (const auto& [name, text, keys, each] :
         {std::tuple("line", tr("Draw a &Line Profile"), tr("L"), Tool::Line),
          {"region", tr("Draw a &Rectangle for the Histogram"), tr("R"), Tool::Region}}) {
      QAction* action = add(
          menu, name, text, keys,
          [&, tool = each] { pointer.setTool(pointer.tool() == tool ? Tool::Pan : tool); },
          hasImage);
      addTool(checkedWhile(action, [&, tool = each] { return pointer.tool() == tool; }), name);
    }
    menu.addSeparator();
    add(
        menu, "stretch", tr("Stretch &Contrast"), tr("C"),
        [this] { parts_.display.toggleStretch(); }, hasImage);
    add(
        menu, "log", tr("Switch the Histogram's Lo&g Scale"), tr("G"),
        [this] { parts_.histogram.toggleLogarithmic(); }, hasImage);
    add(
        menu, "auto", tr("Make the Histogram's Levels A&utomatic"), tr("U"),
        [this] { parts_.histogram.returnToAutomatic(); }, hasImage);
    menu.addSeparator();
    checkedWhile(add(menu, "dark", tr("&Dark Theme"), tr("Ctrl+T"),
                     [] {
                       QSettings().setValue(kDarkTheme, !Theme::current().dark);
                       restoreTheme();
                     }),
                 [] { return Theme::current().dark; });
    checkedWhile(
        add(menu, "gpu", tr("Compute on the G&PU"), tr("Ctrl+G"),
            [this] {
              session_.useGpu(!session_.usesGpu());
              if (!session_.whyNotGpu().isEmpty())
                Q_EMIT session_.failed(tr("The GPU cannot be used: %1.").arg(session_.whyNotGpu()));
            }),
        [this] { return session_.usesGpu(); });
  }

  void fillExport(QMenu& menu) {
    using Form = Exporter::Form;
    Exporter& exporter = parts_.exporter;
    add(
        menu, "export", tr("&Stage as Data…"), tr("Ctrl+E"),
        [&] { exporter.exportStage(Form::Data); }, hasImage);
    add(
        menu, "export-shown", tr("Stage as Sho&wn…"), tr("Ctrl+Shift+E"),
        [&] { exporter.exportStage(Form::AsShown); }, hasImage);
    add(
        menu, "export-all", tr("&All Stages as Data…"), tr("Ctrl+Alt+E"),
        [&] { exporter.exportAllStages(Form::Data); }, hasImage);
    add(
        menu, "export-all-shown", tr("A&ll Stages as Shown…"), tr("Ctrl+Alt+Shift+E"),
        [&] { exporter.exportAllStages(Form::AsShown); }, hasImage);
    menu.addSeparator();
    add(
        menu, "export-objects", tr("&Objects as CSV, SVG or GeoJSON…"), tr("Ctrl+J"),
        [&] { exporter.exportObjects(); }, [this] { return session_.census() != nullptr; });
    add(
        menu, "export-histogram", tr("&Histogram…"), tr("Ctrl+H"),
        [&] { exporter.exportHistogram(); }, hasImage);
    add(
        menu, "export-sheet", tr("Sh&eet of All Stages…"), tr("Ctrl+P"),
        [&] { exporter.exportSheet(); }, hasImage);
    add(
        menu, "export-animation", tr("Animation as &GIF…"), tr("Ctrl+Shift+G"),
        [&] { exporter.exportAnimation(); },
        [this] { return hasImage() && session_.comparison().mode() != Mode::Single; });
    add(
        menu, "export-video", tr("Result as &Video…"), tr("Ctrl+Shift+M"),
        [this] { toggleRecording(parts_.live, &window_); },
        [this] { return parts_.live.onShow(); });
    add(
        menu, "export-program", tr("OpenCV &Program in Python or C++…"), tr("Ctrl+U"),
        [&] { exporter.exportProgram(); }, hasImage);
    addMenuTool(menu, "export", tr("Export"));
  }

  QMainWindow& window_;
  const Parts& parts_;
  Session& session_;
};

}  // namespace

void addMenus(QMainWindow& window, const Parts& parts) { new Menus(window, parts); }

void restoreTheme() { Theme::apply(QSettings().value(kDarkTheme, Theme::current().dark).toBool()); }

}  // namespace limen::ui
