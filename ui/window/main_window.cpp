#include "ui/window/main_window.hpp"

#include <QBoxLayout>
#include <QDropEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QPushButton>
#include <QSettings>
#include <QToolBar>

#include "ui/model/text.hpp"
#include "ui/panels/filmstrip.hpp"
#include "ui/panels/live_bar.hpp"
#include "ui/panels/notice_bar.hpp"
#include "ui/panels/objects_panel.hpp"
#include "ui/panels/pane_bar.hpp"
#include "ui/panels/profile_view.hpp"
#include "ui/panels/status_line.hpp"
#include "ui/panels/welcome.hpp"
#include "ui/theme.hpp"
#include "ui/window/menus.hpp"

namespace limen::ui {
namespace {

/// The widget at index `stretching` takes the room that is left.
QWidget* stacked(QBoxLayout::Direction direction, std::initializer_list<QWidget*> widgets,
                 int stretching, QMargins margins = {}) {
  auto* box = new QWidget;
  auto* layout = new QBoxLayout(direction, box);
  layout->setContentsMargins(margins);
  layout->setSpacing(0);
  for (QWidget* widget : widgets) layout->addWidget(widget);
  layout->setStretch(stretching, 1);
  return box;
}

}  // namespace

MainWindow::MainWindow(SessionOptions options) : session_(options), parts_(session_, probe_, this) {
  setAcceptDrops(true);
  setWindowIcon(QIcon(":/icons/limen.svg"));
  auto* welcome = new Welcome;
  connect(welcome, &Welcome::browse, &parts_.opener, &Opener::browseImages);
  connect(welcome, &Welcome::sampleChosen, &parts_.opener, &Opener::openSample);
  pages_->addWidget(welcome);
  pages_->addWidget(makeWorkspace());
  pages_->addWidget(&parts_.results);
  connect(&parts_.results, &ContactSheet::changed, this, &MainWindow::followSession);
  connect(&session_.album(), &Album::opened, this, [this] { parts_.results.setWanted(false); });
  setCentralWidget(stacked(QBoxLayout::TopToBottom, {&parts_.alerts, &parts_.offers, pages_}, 2));
  setStatusBar(new StatusLine(session_, probe_, parts_.viewer));
  addMenus(*this, parts_);
  furniture_.insert(furniture_.end(), {menuBar(), findChild<QToolBar*>(), statusBar()});
  connect(&parts_.guide, &Guide::changed, this, &MainWindow::followGuide);
  connect(&parts_.inspector, &Inspector::tabChanged, this, &MainWindow::followGuide);
  connect(&parts_.opener, &Opener::lessonChosen, &parts_.guide, &Guide::open);
  connect(&parts_.opener, &Opener::videoChosen, &parts_.live, &Live::openFile);
  connect(welcome, &Welcome::lessonWanted, this,
          [this] { parts_.guide.start(Guide::builtinLessons().front()); });

  connect(&parts_.pointer, &Pointer::draggedOut, &parts_.exporter, &Exporter::dragViewOut,
          Qt::QueuedConnection);
  connect(&session_, &Session::failed, this,
          [this](const QString& message) { parts_.alerts.say(message); });
  // A message is about what was tried last, so it goes when something else succeeds.
  connect(&session_.document(), &Document::changed, &parts_.alerts, &QWidget::hide);
  connect(&session_.album(), &Album::currentChanged, &parts_.alerts, &QWidget::hide);
  connect(&session_, &Session::told, &parts_.alerts, &QWidget::hide);
  connect(&session_, &Session::told, this, &MainWindow::followSession);
  connect(&session_.album(), &Album::loadedChanged, this, &MainWindow::followSession);
  connect(&session_.album(), &Album::currentChanged, this, &MainWindow::followSession);
  connect(&session_.document().histories(), &QUndoGroup::indexChanged, this,
          &MainWindow::followSession);
  followSession();
  restoreLayout();
  if (recovery_.findLostWork()) {
    parts_.offers.say(tr("Limen did not close properly, and has kept your unsaved recipe."),
                      {{tr("Restore"), [this] { recovery_.restore(); }},
                       {tr("Discard"), [this] { recovery_.discard(); }}});
  }
}

MainWindow::~MainWindow() {
  // The children use the session, which would otherwise go first.
  session_.document().histories().disconnect();
  while (!children().isEmpty() && children().back() != layout()) delete children().back();
}

QWidget* MainWindow::makeWorkspace() {
  auto* add = new QPushButton(icon("plus"), tr("Add Stage"));
  add->setObjectName("add-stage");
  connect(add, &QPushButton::clicked, this,
          [this] { parts_.palette.isVisible() ? parts_.palette.hide() : parts_.palette.open(); });
  QWidget* bar =
      stacked(QBoxLayout::LeftToRight, {new PaneBar(session_), &parts_.display}, 0, {8, 6, 8, 6});
  rows_->addWidget(
      stacked(QBoxLayout::TopToBottom, {&parts_.viewer, new ProfileView(session_)}, 0));
  rows_->addWidget(new ObjectsPanel(session_, parts_.viewer));
  rows_->setStretchFactor(0, 1);
  rows_->setCollapsible(0, false);
  rows_->setSizes({420, 170});
  columns_->addWidget(
      stacked(QBoxLayout::TopToBottom, {&parts_.stages, &parts_.palette, add}, 0, {0, 5, 0, 0}));
  auto* notices = new NoticeBar(session_);
  connect(notices, &NoticeBar::referenceWanted, &parts_.opener, &Opener::browseReference);
  QWidget* film = stacked(QBoxLayout::TopToBottom, {new Filmstrip(session_.album())}, 0);
  columns_->addWidget(
      stacked(QBoxLayout::TopToBottom,
              {bar, notices, rows_, new LiveBar(parts_.live), &parts_.caption, film}, 2));
  columns_->addWidget(&parts_.inspector);
  columns_->widget(0)->setMinimumWidth(210);
  furniture_ = {bar, film, columns_->widget(0)};
  columns_->setStretchFactor(1, 1);
  columns_->setCollapsible(1, false);
  return columns_;
}

void MainWindow::followSession() {
  const Loaded& image = session_.album().loaded();
  const Document& document = session_.document();
  const int page = parts_.results.wanted() ? 2 : static_cast<int>(session_.album().current() >= 0);
  if (pages_->currentIndex() != page) {
    pages_->setCurrentIndex(page);
    page == 2 ? parts_.results.setFocus() : parts_.viewer.setFocus();
  }
  QStringList title{(document.path().isEmpty() ? qText(document.recipe().name)
                                               : QFileInfo(document.path()).fileName()) +
                        "[*]",
                    tr("Limen Studio")};
  if (!image.name.isEmpty()) title.prepend(image.name);
  setWindowTitle(title.join(" — "));
  setWindowModified(document.modified());
}

void MainWindow::followGuide() {
  const bool presenting = parts_.guide.presenting();
  if (parts_.guide.inLesson()) parts_.results.setWanted(false);
  parts_.inspector.setHidden(presenting && !parts_.guide.inLesson() &&
                             parts_.inspector.tab() == Inspector::Tab::Histogram);
  if (presenting == statesBeforePresenting_.has_value()) return;
  for (QWidget* widget : furniture_) widget->setHidden(presenting);
  parts_.viewer.setFont(resized(font(), presenting ? 1.7 : 1));
  parts_.viewer.setFocus();
  const auto before = std::exchange(statesBeforePresenting_,
                                    presenting ? std::optional(windowState()) : std::nullopt);
  setWindowState(before.value_or(Qt::WindowFullScreen));
}

void MainWindow::restoreLayout() {
  const QSettings settings;
  resize(1280, 720);
  restoreGeometry(settings.value("geometry").toByteArray());
  if (!columns_->restoreState(settings.value("columns").toByteArray()))
    columns_->setSizes({270, 686, 324});
  if (!parts_.inspector.restoreState(settings.value("inspector").toByteArray()))
    parts_.inspector.setSizes({300, 320});
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (event->source() != nullptr || !Opener::canTake(*event->mimeData())) return;
  // Never a move, after which the other program would delete the file.
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  parts_.opener.take(*event->mimeData());
  event->setDropAction(Qt::CopyAction);
  event->accept();
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
  // Not shortcuts, which would take these keys from the sliders and the palette.
  Album& album = session_.album();
  Guide& guide = parts_.guide;
  // A clicker sends the page keys.
  const int by =
      QHash<int, int>{
          {Qt::Key_Left, -1}, {Qt::Key_PageUp, -1}, {Qt::Key_Right, 1}, {Qt::Key_PageDown, 1}}
          .value(event->key());
  if (by != 0)
    return guide.presenting() || guide.inLesson() ? guide.step(by)
                                                  : album.show(album.current() + by);
  if (event->key() != Qt::Key_Escape) return QMainWindow::keyPressEvent(event);
  if (guide.presenting()) return guide.setPresenting(false);
  parts_.results.setWanted(false);
  session_.comparison().goBack();
  session_.setMarks({.cursor = session_.marks().cursor});
  parts_.alerts.hide();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  parts_.guide.setPresenting(false);
  parts_.guide.endLesson();
  event->setAccepted(parts_.opener.mayClose());
  QSettings settings;
  settings.setValue("geometry", saveGeometry());
  settings.setValue("columns", columns_->saveState());
  settings.setValue("inspector", parts_.inspector.saveState());
}

}  // namespace limen::ui
