#pragma once

#include <QScrollArea>

#include "ui/model/session.hpp"

namespace limen::ui {

/// Follows the clicked pixel through the stages.
class ExplainPanel : public QScrollArea {
  Q_OBJECT

 public:
  explicit ExplainPanel(Session& session);

 private:
  void rebuild();
  void tip(const Explanation::Tipping& tipping);

  Session& session_;
};

}  // namespace limen::ui
