#pragma once

#include <QCoreApplication>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

#include "tests/support/images.hpp"

namespace limen::testing {

/// Runs the `limen` program with no display, in a folder of its own that holds coins.png.
class Shell {
 public:
  Shell() {
    environment.remove("DISPLAY");
    put("resources/samples/coins.png", "coins.png");
  }

  QString at(const QString& name) const { return folder_.filePath(name); }
  void put(const QString& source, const QString& name) const {
    QDir().mkpath(QFileInfo(at(name)).path());
    QFile::remove(at(name));
    QFile::copy(source, at(name));
  }
  QByteArray read(const QString& name) const {
    QFile file(at(name));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : "no file " + name.toUtf8();
  }
  Image image(const QString& name) const { return readImage(at(name).toStdString()); }
  /// Hidden ones too, but for the journal and the summary that each run leaves.
  QString filesIn(const QString& name) const {
    QStringList names = QDir(at(name)).entryList(QDir::Files | QDir::Hidden, QDir::Name);
    names.removeAll(".limen-journal");
    names.removeAll("summary.csv");
    return names.join(' ');
  }
  QJsonObject jsonLine(int index) const {
    return QJsonDocument::fromJson(output.section('\n', index, index).toUtf8()).object();
  }

  /// `limit` is an option of ulimit.
  void start(const QStringList& arguments, const QString& limit = {}) {
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder_.path());
    process.start(
        "bash",
        QStringList{"-c", (limit.isEmpty() ? "" : "ulimit " + limit + "; ") + R"(exec "$0" "$@")",
                    QCoreApplication::applicationDirPath() + "/limen"} +
            arguments);
  }
  /// The exit status, or -1 after a crash.
  int finish() {
    process.waitForFinished(-1);
    output = process.readAllStandardOutput();
    errors = process.readAllStandardError();
    return process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
  }
  int limen(const QStringList& arguments, const QString& limit = {}) {
    start(arguments, limit);
    return finish();
  }

  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  QProcess process;
  QString output;
  QString errors;

 private:
  QTemporaryDir folder_;
};

}  // namespace limen::testing
