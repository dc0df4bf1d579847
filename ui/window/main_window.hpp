#pragma once

#include <QMainWindow>
#include <QSplitter>
#include <QStackedWidget>

#include "ui/model/recovery.hpp"
#include "ui/window/parts.hpp"

namespace limen::ui {

/// Puts the panels together, takes drops, and remembers its layout.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  explicit MainWindow(SessionOptions options = {});
  ~MainWindow() override;

  Session& session() { return session_; }
  const Parts& parts() const { return parts_; }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  QWidget* makeWorkspace();
  void followSession();
  void followGuide();
  void restoreLayout();

  Session session_;
  Probe probe_{session_};
  Recovery recovery_{session_};
  Parts parts_;
  QStackedWidget* pages_ = new QStackedWidget;
  QSplitter* columns_ = new QSplitter;
  QSplitter* rows_ = new QSplitter(Qt::Vertical);
  /// Hidden in a presentation.
  std::vector<QWidget*> furniture_;
  std::optional<Qt::WindowStates> statesBeforePresenting_;
};

}  // namespace limen::ui
