#pragma once

#include <cstdint>
#include <cstdio>

#include "core/errors.hpp"

namespace limen {

enum ExitStatus : std::uint8_t {
  kAllDone = 0,
  kSomeFailed = 1,
  kWrongUsage = 2,
  kInterrupted = 130
};

/// Runs a program's body, and turns what it throws into a message and an exit status.
template <class Body>
int reportingErrors(Body body) {
  try {
    return body();
  } catch (const std::exception& error) {
    // Unlike std::print, this does not throw when the stream is closed or full.
    std::fputs(("limen: " + describeCurrentException() + '\n').c_str(), stderr);
    return dynamic_cast<const UsageError*>(&error) != nullptr ? kWrongUsage : kSomeFailed;
  }
}

}  // namespace limen
