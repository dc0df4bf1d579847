#pragma once

#include <QFile>
#include <QMap>
#include <QStringList>

namespace limen::testing {

using TableRow = QMap<QString, QString>;

/// A CSV file with a header, whose fields hold no line breaks.
inline QList<TableRow> readTable(const QString& path) {
  const auto fieldsOf = [](const QString& line) {
    QStringList fields{{}};
    bool quoted = false;
    for (const QChar letter : line.trimmed()) {
      quoted = quoted != (letter == '"');
      if (letter == ',' && !quoted) fields.append(QString());
      if (letter != '"' && (letter != ',' || quoted)) fields.back() += letter;
    }
    return fields;
  };
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly))
    throw std::runtime_error("cannot read " + path.toStdString());
  const QStringList names = fieldsOf(file.readLine());
  QList<TableRow> rows;
  while (!file.atEnd()) {
    const QStringList fields = fieldsOf(file.readLine());
    if (fields.size() != names.size())
      throw std::runtime_error("a row does not fit the header of " + path.toStdString());
    TableRow& row = rows.emplace_back();
    for (int i = 0; i < names.size(); ++i) row[names[i]] = fields[i];
  }
  return rows;
}

}  // namespace limen::testing
