#include <QApplication>
#include <QMainWindow>
#include <QTest>

#include "tests/support/studio.hpp"
#include "tests/support/suite.hpp"

namespace {

/// A control that is shown before it has a parent flashes up as a window. That fails any test.
class StrayWindowGuard : public QObject {
  bool eventFilter(QObject* watched, QEvent* event) override {
    const auto* widget = qobject_cast<QWidget*>(watched);
    if (widget != nullptr && event->type() == QEvent::Show && widget->windowType() == Qt::Window &&
        qobject_cast<const QMainWindow*>(widget) == nullptr)
      QTest::qFail(widget->metaObject()->className(), __FILE__, __LINE__);
    return false;
  }
};

}  // namespace

int main(int argc, char** argv) {
  const limen::testing::PrivateHome home;
  QApplication application(argc, argv);
  StrayWindowGuard guard;
  application.installEventFilter(&guard);
  return limen::testing::runSuites(argc, argv);
}
