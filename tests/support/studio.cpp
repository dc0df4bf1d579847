#include "tests/support/studio.hpp"

#include <QApplication>
#include <QDialog>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QTest>

#include "ui/window/menus.hpp"

namespace limen::testing {
namespace {

bool prepareSettings(bool keep) {
  if (!keep) QSettings().clear();
  if (!keep) ui::Theme::apply(false);
  ui::restoreTheme();
  return true;
}

}  // namespace

PrivateHome::PrivateHome() {
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
    qputenv(variable, home_.path().toUtf8());
  QApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  QApplication::setOrganizationName("Limen");
}

Studio::Studio(const QStringList& files, ui::SessionOptions options, bool keepSettings)
    : prepared_(prepareSettings(keepSettings)), window_(options) {
  window_.show();
  if (!QTest::qWaitForWindowExposed(&window_)) throw std::runtime_error("the window did not open");
  files.isEmpty() ? settle() : drop(files);
}

void Studio::settle() {
  constexpr int kPatienceMilliseconds = 120000;
  do {
    if (!QTest::qWaitFor([this] { return !session().busy(); }, kPatienceMilliseconds))
      throw std::runtime_error("the window stays busy");
    QTest::qWait(1);
  } while (session().busy());
}

void Studio::drop(const QMimeData& data) {
  const QPoint place = window_.rect().center();
  // Qt 6.4 lacks the constructor that 6.12 prefers.
  QT_IGNORE_DEPRECATIONS(QDragEnterEvent enter(place, Qt::CopyAction | Qt::MoveAction, &data,
                                               Qt::LeftButton, Qt::NoModifier);)
  QApplication::sendEvent(window_.windowHandle(), &enter);
  QDropEvent release(place, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::NoModifier);
  if (enter.isAccepted()) QApplication::sendEvent(window_.windowHandle(), &release);
  settle();
}

void Studio::drop(const QStringList& paths) {
  QList<QUrl> urls;
  for (const QString& path : paths) urls << QUrl::fromLocalFile(QFileInfo(path).absoluteFilePath());
  QMimeData data;
  data.setUrls(urls);
  drop(data);
}

void Studio::invoke(const QString& action) {
  window_.activateWindow();
  const auto* found = window_.findChild<QAction*>(action);
  if (found == nullptr || !QTest::qWaitForWindowActive(&window_))
    throw std::runtime_error("cannot invoke '" + action.toStdString() + "'");
  // A text field would take a plain key for typing.
  if (qobject_cast<QLineEdit*>(window_.focusWidget()) != nullptr) window_.setFocus();
  QTest::keySequence(window_.windowHandle(), found->shortcut());
  settle();
}

void Studio::invoke(const QString& action, const QString& path) {
  chooseWhenAsked(path);
  invoke(action);
}

void Studio::chooseWhenAsked(const QString& path) {
  whenAsked([path](QWidget& dialog) {
    auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
    name->setText(path);
    QTest::keyClick(name, Qt::Key_Return);
  });
}

void Studio::whenAsked(const std::function<void(QWidget&)>& answer) {
  auto* poll = new QTimer(&window_);
  QObject::connect(poll, &QTimer::timeout, [poll, answer] {
    QWidget* dialog = QApplication::activeModalWidget();
    if (dialog == nullptr) return;
    poll->stop();
    answer(*dialog);
  });
  poll->start(10);
}

void Studio::press(Qt::Key key) {
  QTest::keyClick(window_.windowHandle(), key);
  settle();
}

void Studio::type(QWidget& field, const QString& text) {
  field.setFocus();
  QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&field, text);
  QTest::keyClick(&field, Qt::Key_Return);
  settle();
}

void Studio::pick(QComboBox& box, const QString& item) {
  const int wanted = box.findText(item);
  if (wanted < 0) throw std::runtime_error("no choice '" + item.toStdString() + "'");
  while (box.currentIndex() != wanted)
    QTest::keyClick(&box, box.currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
  settle();
}

void Studio::click(QWidget& widget, std::optional<QPointF> place) {
  QTest::mouseClick(window_.windowHandle(), Qt::LeftButton, {},
                    inWindow(widget, place.value_or(widget.rect().center())));
  settle();
}

void Studio::clickButton(const QString& text) {
  for (QPushButton* button : window_.findChildren<QPushButton*>()) {
    if (button->isVisible() && button->text() == text) return click(*button);
  }
  throw std::runtime_error("no button '" + text.toStdString() + "'");
}

void Studio::hover(QWidget& widget, QPointF place) {
  QTest::mouseMove(window_.windowHandle(), inWindow(widget, place));
  settle();
}

void Studio::drag(QWidget& widget, QPointF from, QPointF to,
                  const std::function<void()>& whileHeld) {
  constexpr int kSteps = 4;
  QTest::mousePress(window_.windowHandle(), Qt::LeftButton, {}, inWindow(widget, from));
  for (int step = 1; step <= kSteps; ++step)
    QTest::mouseMove(window_.windowHandle(), inWindow(widget, from + (to - from) * step / kSteps));
  if (whileHeld) {
    settle();
    whileHeld();
  }
  QTest::mouseRelease(window_.windowHandle(), Qt::LeftButton, {}, inWindow(widget, to));
  settle();
}

void Studio::scroll(QWidget& widget, QPointF place, int notches) {
  QWheelEvent event(place, widget.mapToGlobal(place), {}, {0, 120 * notches}, Qt::NoButton,
                    Qt::NoModifier, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&widget, &event);
  settle();
}

void Studio::select(const std::string& stage) {
  ui::StageList& list = window_.parts().stages;
  list.scrollTo(card(stage));
  click(*list.viewport(), list.visualRect(card(stage)).center());
}

QModelIndex Studio::card(const std::string& stage) {
  return window_.parts().stages.model()->index(recipe().indexOf(stage) + 1, 0);
}

QPointF Studio::placeOf(QPoint pixel, int pane) {
  return viewer().mappingOf(viewer().cells().at(pane)).toWidget(QPointF(pixel) + QPointF(0.5, 0.5));
}

cv::Mat Studio::shown(int pane) {
  const QImage frame = viewer().grab().toImage();
  const ui::Mapping mapping = viewer().mappingOf(viewer().cells().at(pane));
  cv::Mat colours(viewer().extent().height, viewer().extent().width, CV_8UC3);
  for (int y = 0; y < colours.rows; ++y) {
    for (int x = 0; x < colours.cols; ++x) {
      const QPointF place = mapping.toWidget(QPointF(x + 0.5, y + 0.5)) * frame.devicePixelRatio();
      const QRgb colour = frame.pixel(static_cast<int>(place.x()), static_cast<int>(place.y()));
      colours.at<cv::Vec3b>(y, x) = cv::Vec3i(qRed(colour), qGreen(colour), qBlue(colour));
    }
  }
  return colours;
}

QStringList Studio::titles() {
  QStringList all;
  for (const ui::Cell& cell : viewer().cells()) all << viewer().titleOf(cell);
  return all;
}

}  // namespace limen::testing
