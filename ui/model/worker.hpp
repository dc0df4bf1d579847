#pragma once

#include <QObject>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace limen::ui {

/// A thread with a one-slot mailbox for each lane: a newer request replaces one that has not
/// started. Lower lanes go first. Errands go before all of them, and are never dropped.
class Worker : public QObject {
  Q_OBJECT

 public:
  /// What a job returns is called on the thread that owns the worker.
  using Delivery = std::function<void()>;
  using Job = std::function<Delivery()>;

  Worker();
  /// Finishes the errands first.
  ~Worker() override;

  void post(int lane, Job job);
  void runErrand(Job job);
  /// For a long job to ask whether it should give way.
  bool hasWaiting(int upToLane) const;
  bool hasErrands() const;
  /// Until every job has been delivered or dropped.
  bool busy() const;

 Q_SIGNALS:
  void failed(const QString& message);

 protected:
  /// One for each delivery.
  void customEvent(QEvent* event) override;

 private:
  Job next();
  void run();

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Job> errands_;
  std::map<int, Job> lanes_;
  std::deque<Delivery> deliveries_;
  int undelivered_ = 0;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace limen::ui
