#pragma once

#include <QStringList>
#include <QWidget>

// Each starts where the last one ended, and returns nothing if it is cancelled.

namespace limen::ui {

QStringList askForFiles(QWidget* parent, const QString& title, const QStringList& filters);
QString askForFolder(QWidget* parent, const QString& title);

/// `endings` are such as "png". A name without one gets the chosen one.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& stem,
                       const QStringList& endings);

}  // namespace limen::ui
