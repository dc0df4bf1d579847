#pragma once

#include "ui/model/session.hpp"
#include "ui/panels/banner.hpp"

namespace limen::ui {

/// Shows the first of the stages' notices, with a button for each fix that fits the recipe.
class NoticeBar : public Banner {
  Q_OBJECT

 public:
  explicit NoticeBar(Session& session);

 Q_SIGNALS:
  void referenceWanted();

 private:
  void refresh();

  Session& session_;
  /// One that has been closed stays closed for this image.
  std::pair<std::uint64_t, std::string> said_;
};

}  // namespace limen::ui
