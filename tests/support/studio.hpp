#pragma once

#include <QAction>
#include <QTemporaryDir>
#include <opencv2/core.hpp>

#include "ui/window/main_window.hpp"

namespace limen::testing {

/// Keeps an application's settings and recovery files out of the user's own.
class PrivateHome {
 public:
  /// Before the QApplication is made.
  PrivateHome();

 private:
  QTemporaryDir home_;
};

/// The real main window, worked through real events. Each action returns once the window has
/// settled.
class Studio {
 public:
  /// Starts with the settings of a first run unless `keepSettings`.
  explicit Studio(const QStringList& files = {}, ui::SessionOptions options = {},
                  bool keepSettings = false);

  ui::MainWindow& window() { return window_; }
  ui::Session& session() { return window_.session(); }
  const Recipe& recipe() { return session().recipe(); }
  ui::Viewer& viewer() { return window_.parts().viewer; }
  QString alert() { return window_.parts().alerts.text(); }
  /// A path in a folder of this studio's own.
  QString file(const QString& name) const { return folder_.filePath(name); }

  /// The visible one with this name.
  template <class Widget = QWidget>
  Widget& find(const QString& name, QWidget* within = nullptr) {
    for (Widget* widget : (within != nullptr ? within : &window_)->findChildren<Widget*>(name)) {
      if (widget->isVisible()) return *widget;
    }
    throw std::runtime_error("no visible widget '" + name.toStdString() + "'");
  }
  /// A control in a parameter's row.
  template <class Widget>
  Widget& control(const QString& parameter, const QString& name = {}) {
    return find<Widget>(name, &find(parameter));
  }

  void settle();
  void drop(const QMimeData& data);
  void drop(const QStringList& paths);
  /// Presses the shortcut of the action with this name.
  void invoke(const QString& action);
  /// The same, typing `path` into the file dialog that opens.
  void invoke(const QString& action, const QString& path);
  /// Calls `answer` with the next modal dialog.
  void whenAsked(const std::function<void(QWidget&)>& answer);
  void chooseWhenAsked(const QString& path);
  void press(Qt::Key key);
  void type(QWidget& field, const QString& text);
  void pick(QComboBox& box, const QString& item);
  void click(QWidget& widget, std::optional<QPointF> place = {});
  void clickButton(const QString& text);
  void hover(QWidget& widget, QPointF place);
  /// `whileHeld` is called at the end of the way, before the button is released.
  void drag(QWidget& widget, QPointF from, QPointF to, const std::function<void()>& whileHeld = {});
  void scroll(QWidget& widget, QPointF place, int notches);
  void select(const std::string& stage);
  QModelIndex card(const std::string& stage);

  /// Where the middle of a source pixel is in a pane.
  QPointF placeOf(QPoint pixel, int pane = 0);
  /// The colours that a pane shows for all the source's pixels, as RGB. It must not be zoomed out.
  cv::Mat shown(int pane = 0);
  QStringList titles();

 private:
  QPoint inWindow(const QWidget& widget, QPointF place) const {
    return widget.mapTo(&window_, QPoint(static_cast<int>(place.x()), static_cast<int>(place.y())));
  }

  QTemporaryDir folder_;
  bool prepared_;
  ui::MainWindow window_;
};

}  // namespace limen::testing
