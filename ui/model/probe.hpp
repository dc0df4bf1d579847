#pragma once

#include <QObject>
#include <map>

#include "ui/model/session.hpp"

namespace limen::ui {

/// Reads the pixel under the cursor in every stage.
class Probe : public QObject {
  Q_OBJECT

 public:
  explicit Probe(Session& session);

  /// Empty while the cursor is off the image.
  QString valueIn(const std::string& stage) const;
  /// The place and all the values, on one line.
  QString summary() const;

 Q_SIGNALS:
  void changed();

 private:
  void read();

  Session& session_;
  std::map<std::string, QString> values_;
};

}  // namespace limen::ui
