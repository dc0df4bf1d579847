#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

namespace limen {

/// Uninitialised memory that returns to its pool with its last owner.
using Buffer = std::shared_ptr<void>;

struct MemoryUse {
  std::size_t liveBytes = 0;
  std::size_t heldBytes = 0;    ///< Live, or idle and waiting for reuse.
  std::size_t allocations = 0;  ///< Requests that reached the system.
};

/// Recycles blocks by size, so that a repeated run asks the system for nothing. Thread-safe.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
 public:
  using Allocate = void* (*)(std::size_t bytes);  ///< Returns null when memory has run out.
  using Release = void (*)(void* block);

  BufferPool(Allocate allocate, Release release) : allocate_(allocate), release_(release) {}
  BufferPool(const BufferPool&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;
  ~BufferPool();

  /// A pool of ordinary host memory.
  static std::shared_ptr<BufferPool> forHost();

  /// Throws std::bad_alloc if memory has run out even after the idle blocks were released.
  Buffer take(std::size_t bytes);
  MemoryUse use() const;
  /// Lets `take` reuse a block that is up to this much too large.
  void allowWaste(std::size_t bytes);
  /// Returns the idle blocks to the system, and forgets how much was once needed.
  void trim();

 private:
  struct Block {
    void* address;
    std::size_t bytes;
  };

  Block obtain(std::size_t bytes);
  void releaseIdleBeyond(std::size_t bytes);

  Allocate allocate_;
  Release release_;
  mutable std::mutex mutex_;
  std::list<Block> idle_;  // Most recently returned first.
  MemoryUse use_;
  std::size_t mostLive_ = 0;
  std::size_t mostWaste_ = 0;
};

}  // namespace limen
