// The Limen library. See docs/library.md. All failures are std::exceptions with a message.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace limen {

/// Int32 is for labels, and cannot be an input.
enum class SampleType : std::uint8_t { Uint8, Uint16, Float32, Int32 };
enum class Channels : std::uint8_t { Gray, Rgb, Bgr };
enum class Processor : std::uint8_t { Cpu, Cuda };

/// Pixels that someone else owns, in host or device memory.
struct Pixels {
  void* data = nullptr;
  int width = 0;
  int height = 0;
  std::size_t stride = 0;  ///< Bytes from one row to the next.
  SampleType type = SampleType::Uint8;
  Channels channels = Channels::Gray;
  bool onDevice = false;
  /// Each row owns all its `stride` bytes, as from cudaMallocPitch. Limen may read those past the
  /// pixels, and in an output overwrite them.
  bool ownsPadding = false;
};

struct PipelineOptions {
  Processor processor = Processor::Cpu;
  /// On the CPU. 0 uses every core.
  int threads = 0;
  /// A cudaStream_t, on which all work is queued. Null is the default stream.
  void* stream = nullptr;
};

/// A recipe with an engine to run it. One thread at a time may use it; others may have their own.
class Pipeline {
 public:
  /// A built-in name, the path of a .limen file or of an image that Limen wrote, or JSON.
  explicit Pipeline(const std::string& recipe, const PipelineOptions& options = {});
  Pipeline(Pipeline&& other) noexcept;
  Pipeline& operator=(Pipeline&& other) noexcept;
  ~Pipeline();

  /// Such as set("blur.sigma", 2) or set("edges.low", "auto").
  Pipeline& set(const std::string& parameter, double value);
  Pipeline& set(const std::string& parameter, const std::string& value);
  /// What `run` gives, such as "blur" or "gradient.gx", in place of the recipe's first result.
  Pipeline& want(const std::string& output);

  /// These return when the result is complete. The first leaves it in the processor's memory, where
  /// it lasts until the next run, or as long as the input if no stage changed that.
  Pixels run(const Pixels& input);
  /// `output` must have the result's size and type.
  void run(const Pixels& input, const Pixels& output);
  void copyResultTo(const Pixels& output);

  /// From the last run, such as "threshold.level". NaN stands for none.
  double value(const std::string& key) const;
  /// The objects of a result that is labels, as the columns of objects.csv from "label" on.
  /// The last input must still be there.
  std::string objectsCsv();
  /// How many times the last run had to copy its input or output, from 0 to 2.
  int copies() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace limen
