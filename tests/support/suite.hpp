#pragma once

#include <QTest>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "kernels/backend.hpp"

// Several Qt Test classes share one program, which runs the one named by its first argument, or
// all.

namespace limen::testing {

using SuiteFactory = std::function<std::unique_ptr<QObject>()>;

std::map<std::string, SuiteFactory>& suites();
int runSuites(int argc, char** argv);

template <class Suite>
bool registerSuite(const char* name) noexcept {
  suites()[name] = [] { return std::make_unique<Suite>(); };
  return true;
}

/// Adds the column "backend", with a row for each instruction set and thread count, and one for
/// CUDA.
void addBackendRows();
/// The current row's back end. Null if the test has been skipped or failed for want of a GPU.
std::unique_ptr<Backend> backendOfRow();
std::unique_ptr<Backend> cudaOrSkip();

/// Third-party images, or an empty path if LIMEN_TEST_DATA is not set.
std::filesystem::path thirdPartyData();

/// The message of the exception that `action` throws, or an empty string.
QString errorOf(const std::function<void()>& action);

template <class Part>
QString unlessItHolds(const QString& text, const Part& part) {
  return text.contains(part) ? QString() : "The text is: " + text;
}

}  // namespace limen::testing

/// Fails with the text of a non-empty `difference`, and with `context`.
#define VERIFY_SAME(difference, context)                                                    \
  do {                                                                                      \
    const std::string howDiffering = (difference);                                          \
    QVERIFY2(howDiffering.empty(), (howDiffering + " in " + std::string(context)).c_str()); \
  } while (false)

#define VERIFY_CONTAINS(text, part)                    \
  do {                                                 \
    const QString lacking = unlessItHolds(text, part); \
    QVERIFY2(lacking.isEmpty(), qPrintable(lacking));  \
  } while (false)
