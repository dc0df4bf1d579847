// Times Limen beside its peers, and prints one Markdown table. The method is in
// docs/performance.md.

#include <fmt/core.h>
#include <hwy/targets.h>
#include <tbb/info.h>

#include <QCommandLineParser>
#include <QCoreApplication>
#include <QRegularExpression>
#include <map>
#include <set>

#include "app/exit_status.hpp"
#include "core/engine/engine.hpp"
#include "tests/bench/timing.hpp"
#include "tests/bench/workloads.hpp"
#include "tests/support/images.hpp"

namespace limen::bench {
namespace {

struct Device {
  std::string name;
  int threads;  ///< 0 for the GPU.
  Engine engine;
  std::vector<std::unique_ptr<Peer>> peers{};
  std::map<Chain, double> baselinePerPixel{};
};

struct Measurement {
  std::string picture;
  double limen = 0;
  double peer = kNaN;  ///< The fastest one.
  std::string peerName = "none";
  int differing = 0;
};

Measurement measure(Device& device, const Workload& work, const Picture& picture) {
  Backend& backend = device.engine.backend();
  const Image input = work.input(picture);
  std::vector<Image> copies{backend.upload(input)};
  while (copies.size() * input.bytes() < kBeyondCaches)
    copies.push_back(backend.upload(testing::imageOf(testing::matOf(input))));
  const std::vector<Source> sources(copies.begin(), copies.end());
  const Recipe recipe = work.recipe();
  const std::vector<Port> wanted = recipe.portsNamed(recipe.results);

  Measurement result{picture.name};
  Task task = work.task;
  {
    const RunResult run = device.engine.run(recipe, sources[0], wanted);
    if (work.automatic) task.low = run.stages.back()->figure("low");
    if (work.automatic) task.high = run.stages.back()->figure("high");
    result.differing = cv::countNonZero(testing::matOf(backend.download(run.values[0].image)) !=
                                        work.expected(input, task));
  }
  result.limen = medianMilliseconds(
      [&](std::size_t i) { device.engine.run(recipe, sources[i % sources.size()], wanted); });
  for (const auto& peer : device.peers) {
    const double time = work.hasPeer() ? peer->milliseconds(task, copies) : kNaN;
    if (time < result.peer || (std::isnan(result.peer) && !std::isnan(time)))
      std::tie(result.peer, result.peerName) = std::pair(time, peer->name());
  }
  return result;
}

std::string duration(double milliseconds) {
  if (std::isnan(milliseconds)) return "";
  return milliseconds < 1 ? fmt::format("{:.1f} µs", 1000 * milliseconds)
                          : fmt::format("{:.2f} ms", milliseconds);
}

std::string factor(double ratio) { return std::isnan(ratio) ? "" : fmt::format("{:.2f}x", ratio); }

/// Returns how many pixels differ from the reference.
int printRow(Device& device, const Workload& work, const std::vector<Picture>& allPhotos,
             bool eachPicture) {
  hwy::SetSupportedTargetsForTest(work.avx2Only ? HWY_AVX2 : 0);
  const std::vector<Picture> pictures = work.pictures(allPhotos);
  double limen = 1;
  double peer = 1;
  int differing = 0;
  std::optional<Measurement> worst;
  for (const Picture& picture : pictures) {
    const Measurement one = measure(device, work, picture);
    if (eachPicture)
      fmt::print(stderr, "  {}: {} against {}\n", one.picture, duration(one.limen),
                 duration(one.peer));
    limen *= std::pow(one.limen, 1.0 / static_cast<double>(pictures.size()));
    peer *= std::pow(one.peer, 1.0 / static_cast<double>(pictures.size()));
    differing += one.differing;
    if (!worst || one.peer / one.limen < worst->peer / worst->limen) worst = one;
  }
  const int inputBytes =
      (work.gray || work.task.chain == Chain::Labels ? 1 : 3) * bytesOf(work.type);
  const std::size_t bytes =
      work.size.pixels() * (inputBytes + (work.task.chain == Chain::Labels ? 4 : 1));
  const double floor = device.threads > 0 ? cpuFloorMilliseconds(bytes, device.threads)
                                          : gpuFloorMilliseconds(bytes);
  const double perPixel = limen / static_cast<double>(work.size.pixels());
  const double baseline =
      device.baselinePerPixel.try_emplace(work.task.chain, perPixel).first->second;
  const Measurement& least = worst.value();
  const bool compared = !std::isnan(peer);
  fmt::print(
      "| {} | {} | {}x{} | {} | {} | {} | {} | {} | {} | {} |\n", device.name, work.name,
      work.size.width, work.size.height, duration(limen),
      compared ? duration(peer) + ", " + least.peerName : "", factor(peer / limen),
      compared && pictures.size() > 1 ? factor(least.peer / least.limen) + " " + least.picture : "",
      factor(limen / floor), factor(perPixel / baseline), differing);
  std::fflush(stdout);
  return differing;
}

std::vector<Device> devices(const std::string& python) {
  std::vector<Device> found;
  if (const auto reason = whyNoCuda()) {
    fmt::print("No GPU rows: {}.\n", *reason);
  } else {
    found.push_back({"GPU", 0, Engine(makeCudaBackend())});
    if (auto peer = npp()) found.back().peers.push_back(std::move(peer));
    fmt::print("GPU: {}{}.\n", found.back().engine.backend().description(),
               found.back().peers.empty() ? "; this build lacks NPP" : "");
  }
  fmt::print("CPU: {}.\n", makeCpuBackend()->description());
  for (const int threads : std::set{1, tbb::info::default_concurrency()}) {
    found.push_back({fmt::format("CPU x{}", threads), threads, Engine(makeCpuBackend(threads))});
    found.back().peers.push_back(linkedOpenCv(threads));
    if (!python.empty()) found.back().peers.push_back(pythonOpenCv(python, threads));
  }
  return found;
}

int run(const QCoreApplication& application) {
  QCommandLineParser options;
  options.addHelpOption();
  options.addOptions({{"only", "Only rows that match, as in 'GPU Otsu chain 3840x2160'.", "regex"},
                      {"python", "A Python with OpenCV, as a second CPU peer.", "program"},
                      {"each", "Also print the time of each photo."}});
  options.process(application);
  const QRegularExpression only(options.value("only"));
  const std::vector<Picture> allPhotos = photos();
  std::vector<Device> all = devices(options.value("python").toStdString());
  const bool hasAvx2 = (hwy::SupportedTargets() & HWY_AVX2) != 0;

  fmt::print(
      "\n| On | Work | Size | Limen | Peer | Ratio | Worst photo | Over floor | Cost per pixel | "
      "Pixels differing |\n|---|---|---|--:|--:|--:|---|--:|--:|--:|\n");
  int differing = 0;
  for (Device& device : all) {
    for (const Workload& work : workloads()) {
      const std::string title =
          fmt::format("{} {} {}x{}", device.name, work.name, work.size.width, work.size.height);
      if (!only.match(QString::fromStdString(title)).hasMatch() ||
          (work.avx2Only && (device.threads == 0 || !hasAvx2)))
        continue;
      differing += printRow(device, work, allPhotos, options.isSet("each"));
    }
  }
  return differing == 0 ? 0 : 1;
}

}  // namespace
}  // namespace limen::bench

int main(int argc, char** argv) {
  return limen::reportingErrors([&] { return limen::bench::run(QCoreApplication(argc, argv)); });
}
