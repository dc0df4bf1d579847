// Draws a disc on a stream of its own, and has Limen find its edge there without a copy.

#include <iostream>
#include <limen/limen.hpp>
#include <stdexcept>

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

struct DeviceImage {
  DeviceImage(int width, int height) : pixels{nullptr, width, height} {
    pixels.onDevice = pixels.ownsPadding = true;
    check(cudaMallocPitch(&pixels.data, &pixels.stride, width, height));
    owner.reset(pixels.data, cudaFree);
  }

  limen::Pixels pixels;
  std::shared_ptr<void> owner;
};

__global__ void drawDisc(limen::Pixels image) {
  const int x = threadIdx.x;
  const int y = blockIdx.x;
  static_cast<unsigned char*>(image.data)[y * image.stride + x] =
      hypotf(x - 400, y - 300) < 200 ? 200 : 50;
}

int main() try {
  const DeviceImage image(801, 600);
  const DeviceImage edges(801, 600);
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const std::shared_ptr<CUstream_st> owner(stream, cudaStreamDestroy);
  limen::Pipeline pipeline("canny", {limen::Processor::Cuda, 0, stream});
  pipeline.set("edges.low", 50).set("edges.high", 100);

  drawDisc<<<image.pixels.height, image.pixels.width, 0, stream>>>(image.pixels);
  check(cudaGetLastError());
  pipeline.run(image.pixels, edges.pixels);

  std::cout << pipeline.value("edges.count") << " edge pixels, " << pipeline.copies()
            << " copies\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
