#include <npp.h>

#include <cub/device/device_histogram.cuh>
#include <functional>
#include <map>

#include "kernels/cuda/check.cuh"
#include "tests/bench/peer.hpp"
#include "tests/bench/timing.hpp"

namespace limen::bench {
namespace {

void check(cudaError_t status) { cuda::check(status, "run the benchmark"); }

void check(NppStatus status) {
  if (status < NPP_SUCCESS) throw DeviceError("NPP failed with status " + std::to_string(status));
}

template <class T>
std::shared_ptr<T> onDevice(std::size_t count) {
  T* block = nullptr;
  check(cudaMalloc(&block, count * sizeof(T)));
  return {block, cudaFree};
}

class Npp : public Peer {
 public:
  Npp() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream, cudaStreamDestroy);
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, 0));
    context_ = {stream,
                0,
                card.multiProcessorCount,
                card.maxThreadsPerMultiProcessor,
                card.maxThreadsPerBlock,
                card.sharedMemPerBlock,
                card.major,
                card.minor,
                cudaStreamNonBlocking,
                0};
  }

  std::string name() const override { return "NPP " + std::to_string(nppGetLibVersion()->major); }

  double milliseconds(const Task& task, std::span<const Image> copies) override {
    size_ = {copies[0].width, copies[0].height};
    type_ = copies[0].type;
    pitch_ = copies[0].paddedWidth() * bytesOf(type_);
    gray_ = plane();
    result_ = plane();
    const Run run = task.chain == Chain::Edges    ? edges(task)
                    : task.chain == Chain::Otsu   ? otsu()
                    : task.chain == Chain::Labels ? labels()
                                                  : stage(task);
    if (!run) return kNaN;
    const auto once = [&](std::size_t i) {
      const Image& input = copies[i % copies.size()];
      Npp8u* values = input.row<Npp8u>(0);
      if (input.channels == 3) {
        check(nppiRGBToGray_8u_C3C1R_Ctx(values, 3 * pitch_, gray_.get(), pitch_, size_, context_));
        values = gray_.get();
      }
      run(values);
      check(cudaStreamSynchronize(stream_.get()));
    };
    // The watershed takes seconds.
    return task.call == "split" ? timesOf(once, 1).front() : medianMilliseconds(once);
  }

 private:
  using Run = std::function<void(Npp8u* gray)>;

  std::shared_ptr<Npp8u> plane() const {
    return onDevice<Npp8u>(std::size_t{1} * pitch_ * size_.height);
  }

  /// NPP has no aperture 7, so that is timed as 5.
  Run edges(const Task& task) {
    int bytes = 0;
    check(nppiFilterCannyBorderGetBufferSize(size_, &bytes));
    std::vector<float> taps;
    const Taps half = Taps::gaussian(task.sigma, task.window, PixelType::F32);
    for (int i = -half.radius(); i <= half.radius(); ++i) taps.push_back(half.weights[std::abs(i)]);
    const auto kernel = onDevice<float>(taps.size());
    check(
        cudaMemcpy(kernel.get(), taps.data(), taps.size() * sizeof(float), cudaMemcpyHostToDevice));
    const double divisor = task.aperture == 7 ? 16 : 1;
    return [=, this, scratch = onDevice<Npp8u>(bytes), blurred = plane()](Npp8u* gray) {
      if (task.sigma > 0) {
        check(task.window == 5 ? nppiFilterGaussBorder_8u_C1R_Ctx(
                                     gray, pitch_, size_, {0, 0}, blurred.get(), pitch_, size_,
                                     NPP_MASK_SIZE_5_X_5, NPP_BORDER_REPLICATE, context_)
                               : nppiFilterGaussAdvancedBorder_8u_C1R_Ctx(
                                     gray, pitch_, size_, {0, 0}, blurred.get(), pitch_, size_,
                                     task.window, kernel.get(), NPP_BORDER_REPLICATE, context_));
        gray = blurred.get();
      }
      check(nppiFilterCannyBorder_8u_C1R_Ctx(
          gray, pitch_, size_, {0, 0}, result_.get(), pitch_, size_, NPP_FILTER_SOBEL,
          task.aperture == 3 ? NPP_MASK_SIZE_3_X_3 : NPP_MASK_SIZE_5_X_5, task.low / divisor,
          task.high / divisor, task.l2 ? nppiNormL2 : nppiNormL1, NPP_BORDER_REPLICATE,
          scratch.get(), context_));
    };
  }

  Run otsu() {
    constexpr int kLevels = 256;
    const auto counts = onDevice<int>(kLevels);
    const auto histogram = [=, this](void* scratch, std::size_t& bytes, const Npp8u* gray) {
      check(cub::DeviceHistogram::HistogramEven(scratch, bytes, gray, counts.get(), kLevels + 1, 0,
                                                kLevels, size_.width, size_.height, pitch_,
                                                stream_.get()));
    };
    std::size_t bytes = 0;
    histogram(nullptr, bytes, nullptr);
    int* pinned = nullptr;
    check(cudaMallocHost(&pinned, kLevels * sizeof(int)));
    return [=, this, scratch = onDevice<char>(bytes),
            onHost = std::shared_ptr<int>(pinned, cudaFreeHost)](Npp8u* gray) mutable {
      histogram(scratch.get(), bytes, gray);
      check(cudaMemcpyAsync(onHost.get(), counts.get(), kLevels * sizeof(int),
                            cudaMemcpyDeviceToHost, stream_.get()));
      check(cudaStreamSynchronize(stream_.get()));
      const Split split = otsuSplit(DenseBins<int>{onHost.get(), 0, kLevels});
      check(nppiCompareC_8u_C1R_Ctx(gray, pitch_, split.level, result_.get(), pitch_, size_,
                                    NPP_CMP_GREATER, context_));
    };
  }

  Run labels() {
    const int pixels = size_.width * size_.height;
    int labelBytes = 0;
    int compressBytes = 0;
    check(nppiLabelMarkersUFGetBufferSize_32u_C1R(size_, &labelBytes));
    check(nppiCompressMarkerLabelsGetBufferSize_32u_C1R(pixels, &compressBytes));
    return [=, this, labels = onDevice<Npp32u>(pixels),
            scratch = onDevice<Npp8u>(std::max(labelBytes, compressBytes))](Npp8u* mask) {
      int count = 0;
      check(nppiLabelMarkersUF_8u32u_C1R_Ctx(mask, pitch_, labels.get(), 4 * size_.width, size_,
                                             nppiNormInf, scratch.get(), context_));
      check(nppiCompressMarkerLabelsUF_32u_C1IR_Ctx(labels.get(), 4 * size_.width, size_, pixels,
                                                    &count, scratch.get(), context_));
    };
  }

  Run stage(const Task& task) {
    const NppiSize window{task.window, task.window};
    const NppiPoint middle{task.window / 2, task.window / 2};
    Npp8u* out = result_.get();
    if (task.call == "threshold") return otsu();
    // NPP has no more than the first step of these.
    if (task.call == "fill" || task.call == "small" || task.call == "border" ||
        task.call == "score" || task.call == "objects")
      return labels();
    if (task.call == "median") return median(window, middle);
    if (task.call == "flatten") return topHat(window);
    if (task.call == "erode" || task.call == "dilate")
      return [=, this](Npp8u* in) { extreme(task.call == "erode", window, in, out); };
    if (task.call == "open" || task.call == "close") {
      return [=, this](Npp8u* in) {
        extreme(task.call == "open", window, in, gray_.get());
        extreme(task.call != "open", window, gray_.get(), out);
      };
    }
    if (task.call == "split") return watershed();
    if (task.call == "distance") return distance();
    const std::map<std::string, std::function<NppStatus(Npp8u*)>> calls{
        {"invert",
         [=, this](Npp8u* in) {
           return nppiNot_8u_C1R_Ctx(in, pitch_, out, pitch_, size_, context_);
         }},
        {"logic",
         [=, this](Npp8u* in) {
           return nppiAnd_8u_C1R_Ctx(in, pitch_, in, pitch_, out, pitch_, size_, context_);
         }},
        {"manual",
         [=, this](Npp8u* in) {
           return nppiCompareC_8u_C1R_Ctx(in, pitch_, 100, out, pitch_, size_, NPP_CMP_GREATER,
                                          context_);
         }},
        {"mean", [=, this](Npp8u* in) {
           return nppiFilterThresholdAdaptiveBoxBorder_8u_C1R_Ctx(in, pitch_, size_, {0, 0}, out,
                                                                  pitch_, size_, window, 5, 0, 255,
                                                                  NPP_BORDER_REPLICATE, context_);
         }}};
    if (!calls.contains(task.call)) return {};
    return [call = calls.at(task.call)](Npp8u* in) { check(call(in)); };
  }

  /// Of NPP's calls for uint8, uint16 and float32, gives `body` a pixel and the one that suits it.
  template <class Body>
  void byType(auto ofBytes, auto ofWords, auto ofFloats, Body body) const {
    check(type_ == PixelType::U8    ? body(Npp8u{}, ofBytes)
          : type_ == PixelType::U16 ? body(Npp16u{}, ofWords)
                                    : body(Npp32f{}, ofFloats));
  }

  void extreme(bool least, NppiSize window, const void* in, void* out) const {
    const auto with = [&](auto... shape) {
      return [=, this]<class T>(T, auto call) {
        return call(static_cast<const T*>(in), pitch_, size_, {0, 0}, static_cast<T*>(out), pitch_,
                    size_, shape..., NPP_BORDER_REPLICATE, context_);
      };
    };
    if (window.width == 3) {
      byType(least ? nppiErode3x3Border_8u_C1R_Ctx : nppiDilate3x3Border_8u_C1R_Ctx,
             least ? nppiErode3x3Border_16u_C1R_Ctx : nppiDilate3x3Border_16u_C1R_Ctx,
             least ? nppiErode3x3Border_32f_C1R_Ctx : nppiDilate3x3Border_32f_C1R_Ctx, with());
    } else {
      byType(least ? nppiFilterMinBorder_8u_C1R_Ctx : nppiFilterMaxBorder_8u_C1R_Ctx,
             least ? nppiFilterMinBorder_16u_C1R_Ctx : nppiFilterMaxBorder_16u_C1R_Ctx,
             least ? nppiFilterMinBorder_32f_C1R_Ctx : nppiFilterMaxBorder_32f_C1R_Ctx,
             with(window, NppiPoint{window.width / 2, window.height / 2}));
    }
  }

  Run median(NppiSize window, NppiPoint middle) {
    if (window.width >= 15) return innerMedian(window, middle);
    Npp32u bytes = 0;
    byType(nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx,
           nppiFilterMedianBorderGetBufferSize_16u_C1R_Ctx,
           nppiFilterMedianBorderGetBufferSize_32f_C1R_Ctx, [&](auto /*pixel*/, auto call) {
             return call(size_, window, &bytes, NPP_BORDER_REPLICATE, context_);
           });
    return [=, this, scratch = onDevice<Npp8u>(bytes)](Npp8u* in) {
      byType(nppiFilterMedianBorder_8u_C1R_Ctx, nppiFilterMedianBorder_16u_C1R_Ctx,
             nppiFilterMedianBorder_32f_C1R_Ctx, [&]<class T>(T, auto call) {
               return call(reinterpret_cast<T*>(in), pitch_, size_, {0, 0},
                           reinterpret_cast<T*>(result_.get()), pitch_, size_, window, middle,
                           scratch.get(), NPP_BORDER_REPLICATE, context_);
             });
    };
  }

  /// From 15x15 on, NPP faults unless it is spared the border.
  Run innerMedian(NppiSize window, NppiPoint middle) {
    const NppiSize inner{size_.width - 2 * middle.x, size_.height - 2 * middle.y};
    Npp32u bytes = 0;
    check(nppiFilterMedianGetBufferSize_8u_C1R_Ctx(inner, window, &bytes, context_));
    return [=, this, scratch = onDevice<Npp8u>(bytes)](Npp8u* in) {
      check(nppiFilterMedian_8u_C1R_Ctx(in + middle.y * pitch_ + middle.x, pitch_, result_.get(),
                                        pitch_, inner, window, middle, scratch.get(), context_));
    };
  }

  Run topHat(NppiSize window) {
    return [=, this](Npp8u* in) {
      extreme(true, window, in, gray_.get());
      extreme(false, window, gray_.get(), result_.get());
      check(nppiSub_8u_C1RSfs_Ctx(result_.get(), pitch_, in, pitch_, gray_.get(), pitch_, size_, 0,
                                  context_));
    };
  }

  Run distance() {
    std::size_t bytes = 0;
    check(nppiDistanceTransformPBAGetBufferSize(size_, &bytes));
    return [this, scratch = onDevice<Npp8u>(bytes),
            out = onDevice<Npp32f>(std::size_t{1} * pitch_ * size_.height)](Npp8u* mask) {
      check(nppiDistanceTransformPBA_8u32f_C1R_Ctx(mask, pitch_, 0, 0, nullptr, 0, nullptr, 0,
                                                   nullptr, 0, out.get(), 4 * pitch_, size_,
                                                   scratch.get(), context_));
    };
  }

  /// Of the distance, turned upside down.
  Run watershed() {
    std::size_t distanceBytes = 0;
    std::size_t floodBytes = 0;
    check(nppiDistanceTransformPBAGetBufferSize(size_, &distanceBytes));
    check(nppiSegmentWatershedGetBufferSize_16u_C1R(size_, &floodBytes));
    return [this, scratch = onDevice<Npp8u>(std::max(distanceBytes, floodBytes)),
            depths = onDevice<Npp16u>(std::size_t{1} * pitch_ * size_.height)](Npp8u* mask) {
      check(nppiDistanceTransformPBA_8u16u_C1R_Ctx(mask, pitch_, 0, 0, nullptr, 0, nullptr, 0,
                                                   nullptr, 0, depths.get(), 2 * pitch_, size_,
                                                   scratch.get(), context_));
      check(nppiXorC_16u_C1IR_Ctx(UINT16_MAX, depths.get(), 2 * pitch_, size_, context_));
      check(nppiSegmentWatershed_16u_C1IR_Ctx(depths.get(), 2 * pitch_, nullptr, 0, nppiNormInf,
                                              NPP_WATERSHED_SEGMENT_BOUNDARIES_BLACK, size_,
                                              scratch.get(), context_));
    };
  }

  std::shared_ptr<CUstream_st> stream_;
  NppStreamContext context_{};
  NppiSize size_{};
  PixelType type_{};
  int pitch_ = 0;
  std::shared_ptr<Npp8u> gray_;
  std::shared_ptr<Npp8u> result_;
};

}  // namespace

std::unique_ptr<Peer> npp() { return std::make_unique<Npp>(); }

double gpuFloorMilliseconds(std::size_t bytes) {
  const std::size_t half = roundUp<std::size_t>(bytes / 2, 256);
  const std::size_t copies = ceilDiv(kBeyondCaches, half);
  const auto from = onDevice<char>(copies * half);
  const auto to = onDevice<char>(half);
  return medianMilliseconds([&](std::size_t i) {
    check(cudaMemcpyAsync(to.get(), from.get() + i % copies * half, half, cudaMemcpyDeviceToDevice,
                          cudaStreamPerThread));
    check(cudaStreamSynchronize(cudaStreamPerThread));
  });
}

}  // namespace limen::bench
