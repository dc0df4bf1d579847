#include "kernels/buffer_pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <new>

#include "kernels/host_device.hpp"

namespace limen {
namespace {

constexpr std::size_t kGranule = 256;
constexpr std::size_t kLeastIdleLimit = std::size_t{16} << 20;
constexpr std::size_t kIdleLimit = std::size_t{256} << 20;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

void* allocateOnHost(std::size_t bytes) {
  if (bytes < kHugePage) return std::aligned_alloc(kGranule, bytes);
  // Huge pages make the first touch of an image several times cheaper.
  const std::size_t whole = roundUp(bytes, kHugePage);
  void* block = std::aligned_alloc(kHugePage, whole);
  if (block != nullptr) madvise(block, whole, MADV_HUGEPAGE);
  return block;
}

/// Sizes come in steps of a sixteenth or less, so that images of nearly one size share blocks.
std::size_t blockSizeFor(std::size_t bytes) {
  return roundUp(std::max<std::size_t>(bytes, 1),
                 std::clamp(std::bit_floor(bytes) / 16, kGranule, kHugePage));
}

}  // namespace

BufferPool::~BufferPool() { releaseIdleBeyond(0); }

std::shared_ptr<BufferPool> BufferPool::forHost() {
  return std::make_shared<BufferPool>(allocateOnHost, std::free);
}

Buffer BufferPool::take(std::size_t bytes) {
  const Block block = obtain(blockSizeFor(bytes));
  return {block.address, [pool = shared_from_this(), block](void* /*address*/) {
            const std::scoped_lock lock(pool->mutex_);
            pool->idle_.push_front(block);
            pool->use_.liveBytes -= block.bytes;
          }};
}

void BufferPool::allowWaste(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  mostWaste_ = bytes;
}

void BufferPool::trim() {
  const std::scoped_lock lock(mutex_);
  releaseIdleBeyond(0);
  mostLive_ = use_.liveBytes;
}

MemoryUse BufferPool::use() const {
  const std::scoped_lock lock(mutex_);
  return use_;
}

BufferPool::Block BufferPool::obtain(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  Block block{nullptr, bytes};
  const auto waste = [bytes](const Block& idle) {
    return idle.bytes < bytes ? SIZE_MAX : idle.bytes - bytes;
  };
  const auto match = std::ranges::min_element(idle_, {}, waste);
  if (match != idle_.end() && waste(*match) <= std::min(3 * bytes, mostWaste_)) {
    block = *match;
    idle_.erase(match);
  } else {
    releaseIdleBeyond(std::clamp(2 * mostLive_, kLeastIdleLimit, kIdleLimit));
    block.address = allocate_(bytes);
    if (block.address == nullptr) {
      releaseIdleBeyond(0);
      block.address = allocate_(bytes);
    }
    if (block.address == nullptr) throw std::bad_alloc();
    use_.heldBytes += bytes;
    ++use_.allocations;
  }
  use_.liveBytes += block.bytes;
  mostLive_ = std::max(mostLive_, use_.liveBytes);
  return block;
}

void BufferPool::releaseIdleBeyond(std::size_t bytes) {
  while (use_.heldBytes - use_.liveBytes > bytes) {
    release_(idle_.back().address);
    use_.heldBytes -= idle_.back().bytes;
    idle_.pop_back();
  }
}

}  // namespace limen
