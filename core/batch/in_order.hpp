#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace limen {

/// Gives each task from `next()`, until that returns nothing, to one of the workers on its thread.
/// Their results go to `deliver` in the tasks' order. `next` and `deliver` run on this thread, and
/// only a few tasks for each worker are under way at a time.
template <class Worker, class Next, class Deliver>
void runInOrder(std::vector<Worker>& workers, Next next, Deliver deliver) {
  if (workers.size() == 1) {
    while (auto task = next()) deliver(workers.front()(std::move(*task)));
    return;
  }
  using Result = decltype(workers.front()(*next()));
  std::mutex mutex;
  std::condition_variable_any arrived;
  std::deque<std::packaged_task<Result(Worker&)>> waiting;
  const auto work = [&](const std::stop_token& stop, Worker& worker) {
    std::unique_lock lock(mutex);
    while (arrived.wait(lock, stop, [&] { return !waiting.empty(); }) && !stop.stop_requested()) {
      auto task = std::move(waiting.front());
      waiting.pop_front();
      lock.unlock();
      task(worker);
      lock.lock();
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(workers.size());
  for (Worker& worker : workers) threads.emplace_back(work, std::ref(worker));

  // Enough that one slow task does not idle the others; each may hold a file open.
  const std::size_t mostUnderWay = std::min(8 * workers.size(), workers.size() + 256);
  std::deque<std::future<Result>> results;
  for (bool more = true; more || !results.empty();) {
    const bool deliverable =
        !results.empty() &&
        (!more || results.size() == mostUnderWay ||
         results.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready);
    if (deliverable) {
      deliver(results.front().get());
      results.pop_front();
    } else if (auto task = next()) {
      const std::scoped_lock lock(mutex);
      results.push_back(waiting
                            .emplace_back([own = std::move(*task)](Worker& worker) mutable {
                              return worker(std::move(own));
                            })
                            .get_future());
      arrived.notify_one();
    } else {
      more = false;
    }
  }
}

}  // namespace limen
