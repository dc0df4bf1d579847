#include <QApplication>

#include "tests/support/studio.hpp"
#include "tests/support/suite.hpp"

int main(int argc, char** argv) {
  const limen::testing::PrivateHome home;
  const QApplication application(argc, argv);
  return limen::testing::runSuites(argc, argv);
}
