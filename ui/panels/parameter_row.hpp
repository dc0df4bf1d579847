#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QToolButton>

#include "ui/model/parameter_scale.hpp"

namespace limen::ui {

/// The controls for one parameter of one stage, built from its declaration.
class ParameterRow : public QWidget {
  Q_OBJECT

 public:
  ParameterRow(Session& session, std::string stage, std::size_t index);

  void refresh();
  void sweep();

 private:
  QWidget* makeNumberControls();
  const Stage& stage() const { return session_.recipe().stage(stage_); }
  /// The setting, or what the stage chose for it.
  double inEffect() const;
  void set(Setting setting) { session_.document().set(stage_, index_, setting); }
  void takeTyped();

  Session& session_;
  std::string stage_;
  std::size_t index_;
  const Parameter& parameter_;
  ParameterScale scale_;
  QComboBox* choices_ = nullptr;
  QLineEdit* number_ = nullptr;
  QSlider* slider_ = nullptr;
  QToolButton* reset_;
};

}  // namespace limen::ui
