#include "ui/model/worker.hpp"

#include <QCoreApplication>
#include "core/errors.hpp"
#include "ui/model/text.hpp"

namespace limen::ui {

Worker::Worker() : thread_([this] { run(); }) {}

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    lanes_.clear();
  }
  wake_.notify_one();
  thread_.join();
}

void Worker::post(int lane, Job job) {
  const std::scoped_lock lock(mutex_);
  lanes_[lane] = std::move(job);
  wake_.notify_one();
}

void Worker::runErrand(Job job) {
  const std::scoped_lock lock(mutex_);
  errands_.push_back(std::move(job));
  wake_.notify_one();
}

bool Worker::hasWaiting(int upToLane) const {
  const std::scoped_lock lock(mutex_);
  return stopping_ || (!lanes_.empty() && lanes_.begin()->first <= upToLane);
}

bool Worker::hasErrands() const {
  const std::scoped_lock lock(mutex_);
  return !errands_.empty();
}

bool Worker::busy() const {
  const std::scoped_lock lock(mutex_);
  return undelivered_ > 0 || !errands_.empty() || !lanes_.empty();
}

Worker::Job Worker::next() {
  std::unique_lock lock(mutex_);
  wake_.wait(lock, [this] { return stopping_ || !errands_.empty() || !lanes_.empty(); });
  Job job;
  if (!errands_.empty()) {
    job = std::move(errands_.front());
    errands_.pop_front();
  } else if (!lanes_.empty()) {
    job = std::move(lanes_.extract(lanes_.begin()).mapped());
  }
  ++undelivered_;
  return job;
}

void Worker::run() {
  while (const Job job = next()) {
    Delivery delivery;
    try {
      delivery = job();
    } catch (const std::exception&) {
      delivery = [this, message = sentence(describeCurrentException())] { Q_EMIT failed(message); };
    }
    const std::scoped_lock lock(mutex_);
    deliveries_.push_back(std::move(delivery));
    QCoreApplication::postEvent(this, new QEvent(QEvent::User));
  }
}

void Worker::customEvent(QEvent* /*event*/) {
  std::unique_lock lock(mutex_);
  const Delivery delivery = std::move(deliveries_.front());
  deliveries_.pop_front();
  lock.unlock();
  if (delivery) delivery();
  lock.lock();
  --undelivered_;
}

}  // namespace limen::ui
