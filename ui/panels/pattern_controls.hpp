#pragma once

#include <QFormLayout>
#include <QLabel>
#include <QSlider>

#include "ui/model/album.hpp"

namespace limen::ui {

/// Adjusts the image on show, if it is a test pattern.
class PatternControls : public QWidget {
  Q_OBJECT

 public:
  PatternControls(Album& album, QWidget& parent);

 private:
  void refresh();
  void addRow(const Pattern::Knob& knob);

  Album& album_;
  QFormLayout* form_ = new QFormLayout(this);
  std::optional<Pattern::Shape> shape_;
  std::vector<std::pair<QLabel*, QSlider*>> rows_;
};

}  // namespace limen::ui
