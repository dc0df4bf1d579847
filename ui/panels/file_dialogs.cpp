#include "ui/panels/file_dialogs.hpp"

#include <QFileDialog>
#include <QSettings>

namespace limen::ui {
namespace {

constexpr const char* kLastFolder = "lastFolder";

class RememberingDialog : public QFileDialog {
 public:
  RememberingDialog(QWidget* parent, const QString& title)
      : QFileDialog(parent, title, QSettings().value(kLastFolder).toString()) {}

  QStringList ask() {
    if (exec() != Accepted) return {};
    QSettings().setValue(kLastFolder, directory().absolutePath());
    return selectedFiles();
  }
};

}  // namespace

QStringList askForFiles(QWidget* parent, const QString& title, const QStringList& filters) {
  RememberingDialog dialog(parent, title);
  dialog.setFileMode(QFileDialog::ExistingFiles);
  dialog.setNameFilters(filters);
  return dialog.ask();
}

QString askForFolder(QWidget* parent, const QString& title) {
  RememberingDialog dialog(parent, title);
  dialog.setFileMode(QFileDialog::Directory);
  return dialog.ask().value(0);
}

QString askWhereToSave(QWidget* parent, const QString& title, const QString& stem,
                       const QStringList& endings) {
  RememberingDialog dialog(parent, title);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  QStringList filters;
  for (const QString& ending : endings)
    filters << QString("%1 (*.%2)").arg(ending == "limen" ? "Limen" : ending.toUpper(), ending);
  dialog.setNameFilters(filters);
  dialog.setDefaultSuffix(endings.front());
  QObject::connect(&dialog, &QFileDialog::filterSelected, [&](const QString& filter) {
    dialog.setDefaultSuffix(endings.value(filters.indexOf(filter)));
  });
  dialog.selectFile(stem + '.' + endings.front());
  return dialog.ask().value(0);
}

}  // namespace limen::ui
