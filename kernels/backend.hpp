#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "kernels/filters.hpp"
#include "kernels/image.hpp"
#include "kernels/levels.hpp"
#include "kernels/rules/gaussian.hpp"
#include "kernels/rules/gradient.hpp"
#include "kernels/rules/gray.hpp"
#include "kernels/rules/hysteresis.hpp"
#include "kernels/rules/levels.hpp"
#include "kernels/rules/objects.hpp"
#include "kernels/shapes.hpp"
#include "kernels/view/scene.hpp"

namespace limen {

/// A failure of the GPU or its driver, running out of its memory included.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Exact gradient magnitudes, squared for L2. After thinning they are zero off the ridges.
struct Magnitudes {
  Image values;
  Sobel sobel;
  PixelType source = PixelType::U8;  ///< Of the image that they were measured on.
};

struct Gradient {
  Image gx;
  Image gy;
  Magnitudes magnitudes;
};

/// Everything from a colour or gray image to its ridges, to be run as one pass.
struct RidgeChain {
  Image source;
  GrayRule gray;
  Taps taps;
  Sobel sobel;
};

/// Ridges that are stored, or that are computed whenever they are read.
using Ridges = std::variant<Magnitudes, RidgeChain>;

Size sizeOf(const Ridges& ridges);
Sobel sobelOf(const Ridges& ridges);
PixelType sourceTypeOf(const Ridges& ridges);

struct Edges {
  Image mask;
  Report<EdgeReport> report;
};

struct Histogram {
  Binning binning;
  std::vector<std::uint64_t> counts;
};

struct Objects {
  Image labels;
  Buffer stats;  ///< An ObjectStats for each label, in the back end's memory.
  std::int64_t count = 0;
};

/// The algorithms, on the CPU or on a GPU. Both give the same bytes.
///
/// Images passed in must be in `memory()`. Work may be queued: results are complete after
/// `finish()`, or when read with `download`. One thread at a time may use a back end.
class Backend {
 public:
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// The processor in use, in words.
  virtual std::string description() const = 0;
  virtual void finish() = 0;

  Memory memory() const { return memory_; }
  MemoryUse memoryUse() const { return pools_.own->use(); }
  /// Gives back what it keeps for later runs.
  virtual void trimMemory();
  /// Lets images of unlike sizes share memory, whose first touch is slow. It does not suit a cache,
  /// which would hold more than it counts.
  void expectManySizes();
  Image allocate(Size size, PixelType type, int channels = 1);
  /// Recycled host memory. For a GPU it is pinned, unless it is large, so that copies are quick.
  Image allocateOnHost(Size size, PixelType type, int channels);
  /// The image in this back end's memory; itself if it is there already.
  Image upload(const Image& image);
  /// The image in host memory; itself if it is there already.
  Image download(const Image& image);
  /// Between any two memories and strides, leaving the padding alone. Waits for the copy.
  virtual void copyPixels(const ImageView& to, const ImageView& from) = 0;
  /// Memory of someone else's, which `allocate` hands out for its size and type whenever it is
  /// free. An empty view ends the offer.
  void offer(const ImageView& memory);
  std::vector<ObjectStats> download(const Objects& objects);

  /// A gray image is returned as it is.
  Image gray(const Image& source, GrayRule rule);
  Image blur(const Image& gray, const Taps& taps);
  Gradient gradient(const Image& gray, Sobel sobel);
  Magnitudes thin(const Gradient& gradient);
  Magnitudes thin(const RidgeChain& chain);
  Edges edges(Ridges ridges, Thresholds typed);

  /// Of a gray image, or of a part of one. Waits for the result.
  Histogram histogram(const ImageView& gray);
  /// The same, left in this back end's memory.
  virtual std::shared_ptr<LevelCounts> countsOf(const ImageView& gray) = 0;
  Histogram download(const LevelCounts* counts, PixelType type);
  /// A colour source is turned gray on the way.
  virtual Threshold otsu(const Image& source, GrayRule rule, Foreground foreground) = 0;
  virtual Image mask(const Image& gray, float level, Foreground foreground) = 0;

  /// Labels the non-zero pixels of a mask. Waits for the count, which sizes the table.
  virtual Objects label(const Image& mask, Connectivity connectivity) = 0;

  /// Half as wide and high, rounded up.
  virtual Image halve(const Image& image, Reduction reduction) = 0;
  /// A Colour for each pixel, as four channels of uint8.
  virtual Image compose(const Scene& scene) = 0;
  /// Row by row, with channels interleaved. Waits for the result, as does `difference`.
  virtual std::vector<double> sample(const Reading& reading, const SampleGrid& grid) = 0;
  virtual Difference difference(const Reading& a, const Reading& b, Size size) = 0;

  virtual Filters& filters() = 0;
  virtual Levels& levels() = 0;
  virtual Shapes& shapes() = 0;

  template <class T>
  Report<T> newReport() {
    return std::static_pointer_cast<T>(pools_.reports->take(sizeof(T)));
  }

  // Scratch in this back end's memory.

  template <class T>
  std::shared_ptr<T> take(std::size_t count = 1) {
    return std::static_pointer_cast<T>(pools_.own->take(count * sizeof(T)));
  }

  template <class T>
  std::shared_ptr<T> takeZeroed(std::size_t bytes) {
    const Buffer buffer = pools_.own->take(bytes);
    zero(buffer.get(), bytes);
    return std::static_pointer_cast<T>(buffer);
  }

  template <class T>
  std::vector<T> read(const T* values, std::size_t count) {
    std::vector<T> onHost(count);
    if (count > 0) copy(onHost.data(), values, count * sizeof(T));
    return onHost;
  }

  template <class T>
  std::shared_ptr<T> written(std::span<const T> values) {
    std::shared_ptr<T> result = take<T>(std::bit_ceil(values.size()));
    copy(result.get(), values.data(), values.size_bytes());
    return result;
  }

 protected:
  struct Pools {
    std::shared_ptr<BufferPool> own;
    /// Host memory that is quick to copy, and host memory that the back end's loops write to.
    std::shared_ptr<BufferPool> transfers;
    std::shared_ptr<BufferPool> reports;
  };

  Backend(Memory memory, Pools pools) : memory_(memory), pools_(std::move(pools)) {}

  BufferPool& pool() { return *pools_.own; }
  bool hasReports() const { return pools_.reports->use().liveBytes > 0; }

  virtual void zero(void* address, std::size_t bytes) = 0;
  /// Between any two memories. Waits for the copy.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  virtual void grayInto(const Image& source, GrayRule rule, const Image& out) = 0;
  virtual void blurInto(const Image& gray, const Taps& taps, const Image& out) = 0;
  virtual void gradientInto(const Image& gray, const Gradient& out) = 0;
  virtual void thinInto(const Gradient& gradient, const Image& out) = 0;
  virtual void thinInto(const RidgeChain& chain, const Image& out) = 0;

  /// Whether a chain can blur with these taps as it goes. If not, it starts from a blurred image.
  virtual bool blursInChain(const Taps& taps, PixelType type) const = 0;
  virtual void chooseThresholds(const Ridges& ridges, Thresholds typed, RidgeSurvey* survey) = 0;
  virtual void hysteresis(const Ridges& ridges, ThresholdSource thresholds, const Edges& out) = 0;

 private:
  Magnitudes allocateMagnitudes(Size size, PixelType source, Sobel sobel);
  RidgeChain runnable(const RidgeChain& chain);

  Memory memory_;
  Image offered_;
  Pools pools_;
};

/// Those that this process may use, which under a scheduler are not all.
int availableCores();
/// `threads` of 0 uses every core.
std::unique_ptr<Backend> makeCpuBackend(int threads = 0);

/// Quick, since it does not start the driver. False in a build without CUDA.
bool cudaDriverInstalled();

/// Why CUDA cannot be used here, or nothing if it can. The first call starts the driver.
std::optional<std::string> whyNoCuda();

/// Throws DeviceError if CUDA cannot be used.
std::unique_ptr<Backend> makeCudaBackend();
/// The same, working on the caller's cudaStream_t and not on one of its own.
std::unique_ptr<Backend> makeCudaBackendOn(void* stream);

}  // namespace limen
