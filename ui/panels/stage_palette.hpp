#pragma once

#include <QFrame>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>

#include "ui/model/session.hpp"

namespace limen::ui {

/// A searchable list of stages to add. Those that fit the selected output come first; the others
/// are found by searching, and read the nearest earlier output that fits them.
class StagePalette : public QFrame {
  Q_OBJECT

 public:
  explicit StagePalette(Session& session);

  void open();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  std::optional<Port> inputFor(const StageType& type) const;
  void fill();
  void add(const QListWidgetItem* item);

  Session& session_;
  QLineEdit* search_ = new QLineEdit;
  QListWidget* found_ = new QListWidget;
  QLabel* help_;
};

}  // namespace limen::ui
