#pragma once

#include <cstdio>

#include "core/errors.hpp"

namespace limen {

enum ExitStatus { kAllDone = 0, kSomeFailed = 1, kWrongUsage = 2, kInterrupted = 130 };

/// Runs a program's body, and turns what it throws into a message and an exit status.
template <class Body>
int reportingErrors(Body body) {
  try {
    return body();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "limen: %s\n", describeCurrentException().c_str());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? kWrongUsage : kSomeFailed;
  }
}

}  // namespace limen
