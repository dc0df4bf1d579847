#include "ui/model/recovery.hpp"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSaveFile>
#include <QStandardPaths>
#include <QUuid>

#include "core/recipe/recipe_json.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {
namespace {

QDir recoveryFolder() {
  return {QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery"};
}

}  // namespace

Recovery::Recovery(Session& session)
    : session_(session),
      path_(recoveryFolder().filePath(QUuid::createUuid().toString(QUuid::Id128) + ".json")),
      lock_(path_ + ".lock") {
  constexpr int kDelayMilliseconds = 500;
  soon_.setSingleShot(true);
  soon_.setInterval(kDelayMilliseconds);
  connect(&soon_, &QTimer::timeout, this, &Recovery::keep);
  connect(&session.document(), &Document::changed, &soon_, qOverload<>(&QTimer::start));
  connect(&session.document().histories(), &QUndoGroup::cleanChanged, &soon_,
          qOverload<>(&QTimer::start));
  connect(&session.album(), &Album::loadedChanged, &soon_, qOverload<>(&QTimer::start));
}

Recovery::~Recovery() { QFile::remove(path_); }

bool Recovery::findLostWork() {
  for (const QFileInfo& copy :
       recoveryFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
    auto lock = std::make_unique<QLockFile>(copy.filePath() + ".lock");
    lock->setStaleLockTime(0);  // Stale only if its owner is gone, however old.
    if (!lock->tryLock()) continue;
    lostPath_ = copy.filePath();
    lostLock_ = std::move(lock);
    return true;
  }
  return false;
}

void Recovery::restore() {
  QFile file(lostPath_);
  const QJsonObject work =
      QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray())
          .object();
  session_.document().edit(tr("Restore"), [&](Recipe& recipe) {
    recipe = recipeFromJson(work["recipe"].toString().toStdString());
  });
  session_.album().add(work["images"].toVariant().toStringList());
  keep();
  discard();
}

void Recovery::discard() {
  QFile::remove(lostPath_);
  lostLock_.reset();
}

void Recovery::keep() {
  if (!session_.document().modified()) {
    QFile::remove(path_);
    return;
  }
  QSaveFile file(path_);
  if (!recoveryFolder().mkpath(".") || !(lock_.isLocked() || lock_.tryLock()) ||
      !file.open(QIODevice::WriteOnly))
    return;
  file.write(QJsonDocument({{"recipe", qText(toJson(session_.document().ownRecipe()))},
                            {"images", QJsonArray::fromStringList(session_.album().paths())}})
                 .toJson());
  file.commit();
}

}  // namespace limen::ui
