#pragma once

#include <QFormLayout>
#include <QLabel>
#include <QScrollArea>

#include "ui/panels/parameter_row.hpp"

namespace limen::ui {

/// Says what the selected stage does, and edits its inputs and parameters.
class StageForm : public QScrollArea {
  Q_OBJECT

 public:
  explicit StageForm(Session& session);

  /// Sweeps the parameter that has the focus, or else the first.
  void sweep();

 private:
  void refresh();
  void rebuild(const Stage* stage);
  void addControls(const Stage& stage, QFormLayout& form);
  void addPixelSize(QFormLayout& form);
  QString describeFigures(const Stage& stage) const;
  QString describeSource() const;

  Session& session_;
  /// What the controls were built for.
  std::pair<std::string, const StageType*> built_;
  QLabel* title_ = nullptr;
  QLabel* help_ = nullptr;
  QLabel* warning_ = nullptr;
  QLabel* figures_ = nullptr;
  std::vector<QComboBox*> inputs_;
  QComboBox* output_ = nullptr;
  std::vector<ParameterRow*> rows_;
};

}  // namespace limen::ui
