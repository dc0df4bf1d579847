#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

#include "ui/model/batch_model.hpp"
#include "ui/model/session.hpp"
#include "ui/panels/banner.hpp"

namespace limen::ui {

/// Runs the recipe on every open file, and shows the results in place of the workspace.
class ContactSheet : public QWidget {
  Q_OBJECT

 public:
  ContactSheet(Session& session, Banner& offers);

  /// Asks for the folder.
  void runOnAll();
  bool running() const { return model_->running(); }
  bool hasResults() const { return running() || model_->rowCount() > 0; }
  bool wanted() const { return wanted_; }
  void setWanted(bool wanted);

 Q_SIGNALS:
  void changed();

 private:
  void start(const BatchJob& job);
  void offerToOverwrite();

  Session& session_;
  Banner& offers_;
  BatchModel* model_ = new BatchModel(this);
  QLabel* status_;
  QProgressBar* bar_ = new QProgressBar;
  QPushButton* cancel_ = new QPushButton(tr("Cancel"));
  bool wanted_ = false;
};

}  // namespace limen::ui
