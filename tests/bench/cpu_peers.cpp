#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <QProcess>
#include <cstring>
#include <format>
#include <opencv2/imgproc.hpp>

#include "tests/bench/opencv_chain.hpp"
#include "tests/bench/timing.hpp"
#include "tests/support/images.hpp"

namespace limen::bench {
namespace {

class LinkedOpenCv : public Peer {
 public:
  explicit LinkedOpenCv(int threads) : threads_(threads) {}

  std::string name() const override { return "OpenCV " CV_VERSION; }

  double milliseconds(const Task& task, std::span<const Image> copies) override {
    if (task.chain == Chain::Stage) return kNaN;
    cv::setNumThreads(threads_);
    OpenCvChain chain;
    const double time = medianMilliseconds(
        [&](std::size_t i) { chain.run(task, testing::matOf(copies[i % copies.size()])); });
    cv::setNumThreads(-1);
    return time;
  }

 private:
  int threads_;
};

class PythonOpenCv : public Peer {
 public:
  PythonOpenCv(const std::string& python, int threads) {
    process_.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process_.start(QString::fromStdString(python),
                   {"tests/bench/opencv_peer.py", QString::number(threads)});
  }

  PythonOpenCv(const PythonOpenCv&) = delete;
  PythonOpenCv& operator=(const PythonOpenCv&) = delete;
  ~PythonOpenCv() override {
    process_.closeWriteChannel();
    process_.waitForFinished();
  }

  std::string name() const override { return name_; }

  double milliseconds(const Task& task, std::span<const Image> copies) override {
    const Image& image = copies.front();
    process_.write(
        std::format(
            R"({{"chain": {}, "sigma": {}, "window": {}, "aperture": {}, "l2": {}, "low": {}, "high": {}, )"
            R"("call": "{}", "type": "{}", "shape": [{}, {}, {}], "copies": {}}})"
            "\n",
            static_cast<int>(task.chain), task.sigma, task.window, task.aperture, task.l2, task.low,
            task.high, task.call, nameOf(image.type), image.height, image.width, image.channels,
            copies.size())
            .c_str());
    for (int y = 0; y < image.height; ++y)
      process_.write(image.row<char>(y), static_cast<qint64>(image.rowBytes()));
    name_ = reply().toStdString();
    return reply().toDouble();
  }

 private:
  QByteArray reply() {
    while (!process_.canReadLine()) {
      if (!process_.waitForReadyRead(-1))
        throw std::runtime_error(
            "the Python peer has stopped: does it have OpenCV contrib and scikit-image?");
    }
    return process_.readLine().trimmed();
  }

  QProcess process_;
  std::string name_;
};

}  // namespace

void OpenCvChain::run(const Task& task, const cv::Mat& input, bool rasterOrder) {
  if (task.chain == Chain::Labels) {
    cv::connectedComponentsWithStats(input, result, stats, centroids, 8, CV_32S,
                                     rasterOrder ? cv::CCL_WU : cv::CCL_DEFAULT);
    return;
  }
  if (input.channels() == 3) cv::cvtColor(input, gray, cv::COLOR_RGB2GRAY);
  const cv::Mat& values = input.channels() == 3 ? gray : input;
  if (task.chain == Chain::Otsu) {
    cv::threshold(values, result, 0, 255, cv::THRESH_OTSU);
    return;
  }
  if (task.sigma > 0) cv::GaussianBlur(values, blurred, {task.window, task.window}, task.sigma);
  cv::Canny(task.sigma > 0 ? blurred : values, result, task.low, task.high, task.aperture, task.l2);
}

std::unique_ptr<Peer> linkedOpenCv(int threads) { return std::make_unique<LinkedOpenCv>(threads); }

std::unique_ptr<Peer> pythonOpenCv(const std::string& python, int threads) {
  return std::make_unique<PythonOpenCv>(python, threads);
}

double cpuFloorMilliseconds(std::size_t bytes, int threads) {
  // A copy reads half of the bytes and writes the other half.
  const std::size_t share = bytes / 2 / threads;
  const std::size_t copies = ceilDiv(kBeyondCaches, bytes / 2);
  const std::vector<char> from(copies * threads * share, 1);
  std::vector<char> to(threads * share);
  tbb::task_arena arena(threads);
  return medianMilliseconds([&](std::size_t i) {
    arena.execute([&] {
      tbb::parallel_for(0, threads, [&](int part) {
        std::memcpy(&to[part * share], &from[(i % copies * threads + part) * share], share);
      });
    });
  });
}

}  // namespace limen::bench
