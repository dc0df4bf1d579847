#include "tests/support/suite.hpp"

#include <hwy/targets.h>

#include <cstdio>

namespace limen::testing {

std::map<std::string, SuiteFactory>& suites() {
  static std::map<std::string, SuiteFactory> registered;
  return registered;
}

int runSuites(int argc, char** argv) {
  if (argc > 1 && suites().contains(argv[1]))
    return QTest::qExec(suites()[argv[1]]().get(), argc - 1, argv + 1);
  if (argc > 1 && argv[1][0] != '-') {
    qCritical("There is no suite '%s'.", argv[1]);
    return 1;
  }
  int failures = 0;
  for (const auto& [name, make] : suites()) failures += QTest::qExec(make().get(), argc, argv);
  return failures == 0 ? 0 : 1;
}

void addBackendRows() {
  QTest::addColumn<qint64>("target");
  QTest::addColumn<int>("threads");
  hwy::SetSupportedTargetsForTest(0);
  std::string previous;
  const std::int64_t supported = hwy::SupportedTargets();
  for (std::int64_t rest = supported;
       rest != 0 && (rest & -rest) != HWY_EMU128 && (rest & -rest) != HWY_SCALAR;
       rest &= rest - 1) {
    // Not every set that the processor has is built, so ask which one is really chosen.
    hwy::SetSupportedTargetsForTest(rest);
    const std::string description = makeCpuBackend(1)->description();
    if (std::exchange(previous, description) == description) continue;
    const std::string set = description.substr(0, description.find(','));
    for (const int threads : {1, 5})
      QTest::addRow("%s-%d", set.c_str(), threads) << qint64{rest} << threads;
  }
  hwy::SetSupportedTargetsForTest(0);
  QTest::addRow("cuda") << qint64{0} << 0;
}

std::unique_ptr<Backend> backendOfRow() {
  QFETCH(const qint64, target);
  QFETCH(const int, threads);
  hwy::SetSupportedTargetsForTest(target);
  return threads > 0 ? makeCpuBackend(threads) : cudaOrSkip();
}

std::unique_ptr<Backend> cudaOrSkip() {
  const auto reason = whyNoCuda();
  if (!reason) return makeCudaBackend();
  if (qEnvironmentVariable("LIMEN_REQUIRE_GPU") == "1") {
    QTest::qFail(("LIMEN_REQUIRE_GPU=1, but " + *reason).c_str(), __FILE__, __LINE__);
  } else {
    QTest::qSkip(("No GPU: " + *reason).c_str(), __FILE__, __LINE__);
  }
  return nullptr;
}

std::filesystem::path thirdPartyData() {
  return qEnvironmentVariable("LIMEN_TEST_DATA").toStdString();
}

QString errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return {};
}

}  // namespace limen::testing
