#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <vector>

namespace limen::bench {

/// The wall times of `run(0)`, `run(1)` and so on after a warm-up, in milliseconds and sorted.
template <class Run>
std::vector<double> timesOf(Run run, std::size_t leastRuns = 9) {
  using Clock = std::chrono::steady_clock;
  constexpr int kWarmUps = 2;
  constexpr auto kLeastTime = std::chrono::milliseconds(30);
  for (int i = 0; i < kWarmUps; ++i) run(i);
  std::vector<double> times;
  for (const auto first = Clock::now();
       times.size() < leastRuns || Clock::now() - first < kLeastTime;) {
    const auto start = Clock::now();
    run(times.size() + kWarmUps);
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  std::ranges::sort(times);
  return times;
}

template <class Run>
double medianMilliseconds(Run run) {
  const std::vector<double> times = timesOf(run);
  return times[times.size() / 2];
}

}  // namespace limen::bench
