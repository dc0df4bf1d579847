#pragma once

#include <QSplitter>
#include <QTabWidget>

#include "ui/panels/histogram_panel.hpp"
#include "ui/panels/stage_form.hpp"
#include "ui/panels/watch_panel.hpp"

namespace limen::ui {

/// The form, above one of the ways to look closer. Its tab sets what the view shows and a click
/// does.
class Inspector : public QSplitter {
  Q_OBJECT

 public:
  enum class Tab : std::uint8_t { Histogram, Explain, Watch, Gpu };

  Inspector(Session& session, StageForm& form, HistogramPanel& histogram, WatchPanel& watch);

  Tab tab() const { return static_cast<Tab>(tabs_->currentIndex()); }
  void showTab(Tab tab) { tabs_->setCurrentIndex(static_cast<int>(tab)); }

 Q_SIGNALS:
  void tabChanged();

 private:
  void followTab();

  Session& session_;
  StageForm& form_;
  QTabWidget* tabs_ = new QTabWidget;
};

}  // namespace limen::ui
