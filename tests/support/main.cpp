#include <QCoreApplication>

#include "tests/support/suite.hpp"

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  return limen::testing::runSuites(argc, argv);
}
