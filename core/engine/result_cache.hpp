#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <unordered_map>
#include <vector>

#include "core/recipe/recipe.hpp"

namespace limen {

/// Names a result by everything that went into it, so that nothing ever needs invalidating.
using ResultKey = std::uint64_t;

/// One for each stage.
std::vector<ResultKey> resultKeys(const Recipe& recipe, std::uint64_t sourceId);

/// Keeps the most recently used results within a budget of bytes.
class ResultCache {
 public:
  using Result = std::shared_ptr<const StageResult>;

  explicit ResultCache(std::size_t budget) : budget_(budget) {}

  /// Null if absent.
  Result find(ResultKey key);
  void insert(ResultKey key, Result result);
  void clear();
  std::size_t bytes() const { return bytes_; }
  std::size_t budget() const { return budget_; }

 private:
  struct Entry {
    ResultKey key;
    Result result;
    std::size_t bytes;
  };

  void erase(ResultKey key);

  std::size_t budget_;
  std::size_t bytes_ = 0;
  std::list<Entry> entries_;  // Most recently used first.
  std::unordered_map<ResultKey, std::list<Entry>::iterator> byKey_;
};

}  // namespace limen
