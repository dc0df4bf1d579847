#pragma once

#include <QLockFile>
#include <QObject>
#include <QTimer>

#include "ui/model/session.hpp"

namespace limen::ui {

/// Keeps a copy of unsaved work for as long as the window is open, in case the program dies.
class Recovery : public QObject {
  Q_OBJECT

 public:
  explicit Recovery(Session& session);
  /// An orderly end leaves nothing behind.
  ~Recovery() override;

  /// Claims the newest copy whose program has died, if there is one.
  bool findLostWork();
  /// Both remove the claimed copy. Until then it stays for the next start.
  void restore();
  void discard();

 private:
  void keep();

  Session& session_;
  QString path_;
  QLockFile lock_;
  QTimer soon_;
  QString lostPath_;
  std::unique_ptr<QLockFile> lostLock_;
};

}  // namespace limen::ui
